#pragma once

#include "compute/field/box.h"

#include <memory>
#include <span>
#include <string>

namespace halocline {

/// All that the CUDA host code asks of a GPU. The tests implement it on the CPU, and so run the real kernel source,
/// launch geometry and argument packing. Work is ordered as if on one stream. Calls throw DeviceError.
class CudaApi {
public:
    struct Properties {
        std::string name;
        Index memory = 0;
        Index sharedBytes = 0; ///< The most that a block can have.
        Index cacheBytes = 0; ///< L2.
    };

    struct Launch {
        Index blocks = 1;
        int threads = 256;
        Index sharedBytes = 0;
    };

    /// Compiled source.
    class Module {
    public:
        virtual ~Module() = default;

        /// Every kernel takes one struct of 8-byte members by value.
        virtual void launch(const std::string& kernel, const Launch& launch, std::span<const std::int64_t> params) = 0;
    };

    /// cuFFT's advanced data layout, in elements. A real input gives the half spectrum.
    struct FftLayout {
        struct Side {
            Shape embed;
            Index stride = 1;
            Index distance = 1;

            auto operator<=>(const Side&) const = default;
        };

        bool single = false;
        bool realInput = false;
        Shape sizes;
        Side in, out;
        Index batch = 1;

        auto operator<=>(const FftLayout&) const = default;
    };

    /// A plan, for one thread at a time.
    class Fft {
    public:
        struct Call {
            const void* in = nullptr;
            void* out = nullptr;

            bool operator==(const Call&) const = default;
        };

        virtual ~Fft() = default;
        [[nodiscard]] virtual Index workBytes() const = 0;

        /// Says what `run` does. The calls must not depend on each other.
        virtual void bind(const std::vector<Call>& calls, void* work, bool inverse) = 0;
        virtual void run() = 0;
    };

    virtual ~CudaApi() = default;

    /// Does not start the device.
    [[nodiscard]] virtual const Properties& properties() const = 0;
    virtual Index freeMemory() = 0;

    /// Throws OutOfDeviceMemory. The memory must be released before this object is.
    virtual std::shared_ptr<void> allocate(Index bytes) = 0;

    /// Both return when the copy is complete.
    virtual void upload(void* device, const void* host, Index bytes) = 0;
    virtual void download(void* host, const void* device, Index bytes) = 0;

    virtual std::unique_ptr<Module> compile(const std::string& source) = 0;

    /// Up to `lanes` of its calls run side by side.
    virtual std::unique_ptr<Fft> planFft(const FftLayout& layout, int lanes) = 0;

    virtual void startTimer() = 0;

    /// Waits for the work since `startTimer`, and gives the seconds that the device took.
    virtual double stopTimer() = 0;
};

/// One for each usable NVIDIA GPU. Throws DeviceError, with the reason, if there is none.
std::vector<std::unique_ptr<CudaApi>> findGpus();

} // namespace halocline
