#pragma once

#include "compute/core/job.h"
#include "compute/core/text.h"
#include "compute/device/slab_cache.h"

#include <memory>
#include <span>
#include <string>

namespace halocline {

/// All that the primitives ask of a GPU, with none of the toolkit's types. Work is queued in order, and only `download`
/// waits for it. Calls throw DeviceError.
class CudaApi {
public:
    struct Properties {
        int ordinal = 0; ///< CUDA's own number for the card.
        std::string name;
        int architecture = 0; ///< 90 for compute capability 9.0.
        int driver = 0; ///< 13000 if it serves CUDA 13.0.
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
    /// Loads NVRTC and cuFFT. Gives a sentence for each that cannot be loaded.
    [[nodiscard]] virtual Names missingLibraries() const = 0;
    virtual Index freeMemory() = 0;

    /// Throws OutOfDeviceMemory.
    virtual std::shared_ptr<void> allocate(Index bytes) = 0;
    /// Lets other programs have what was freed. Never throws.
    virtual void returnIdleMemory() = 0;
    /// Host memory that is copied to and from with no staging.
    virtual std::shared_ptr<std::byte[]> pinnedBlock(Index bytes) = 0;

    virtual void clear(void* device, Index bytes) = 0;
    /// The host memory may change once this returns.
    virtual void upload(void* device, const void* host, Index bytes) = 0;
    /// As Device::send.
    virtual Delivery send(Buffer host, Index bytes) = 0;
    /// Waits for all queued work, and adds the times that its timers took.
    virtual void download(void* host, const void* device, Index bytes, Timings& timings) = 0;

    virtual std::unique_ptr<Module> compile(const std::string& source) = 0;

    /// Up to `lanes` of its calls run side by side.
    virtual std::unique_ptr<Fft> planFft(const FftLayout& layout, int lanes) = 0;

    /// Times the work that is queued between the two, on the device's clock.
    virtual void startTimer(double Timings::* stage) = 0;
    virtual void stopTimer() = 0;
};

/// One for each usable NVIDIA GPU. Throws DeviceError, with the reason, if there is none.
std::vector<std::unique_ptr<CudaApi>> findGpus();

} // namespace halocline
