#pragma once

#include "compute/engine/field_upload.h"
#include "compute/gpu/cuda/cuda_api.h"
#include "compute/service/machine_rates.h"

#include <future>

namespace halocline {

/// The devices of a process, and what `--device auto` takes. GPUs are looked for only when one is wanted, since that
/// starts the driver. For one thread at a time.
class DevicePool {
public:
    using GpuFinder = std::function<std::vector<std::unique_ptr<CudaApi>>()>;

    explicit DevicePool(GpuFinder finder = findGpus, std::filesystem::path ratesFile = MachineRates::usualFile());

    static bool isAuto(const std::string& name) { return name.empty() || name == "auto"; }

    Device& cpu() { return *m_cpu; }

    /// The CPU, then each GPU.
    std::vector<Device*> all();
    /// Their ids. This does not wait for a GPU to start.
    Names ids();

    /// Empty if there is a GPU.
    const std::string& whyNoGpu();

    /// `name` is "cpu", "cuda" for the first GPU, "cuda:N", or "auto" or empty for the device expected to finish the
    /// work first. A device that is named and missing is an error, never a quiet fallback.
    Device& choose(const std::string& name, const Workload& workload, const Job& job = {});

    /// After a fault, whose effects on a card outlast the call that met it, the GPUs are dropped. If other programs
    /// have them, `auto` leaves them alone for a while.
    void noteFailure(const DeviceError& error);
    /// Why `auto` has had to take the CPU since the last call. Usually empty.
    std::string takeSetback() { return std::exchange(m_setback, {}); }

    /// For many requests on the same fields, which repay a GPU's start and their upload. Starts the first GPU on a
    /// thread of its own. `auto` takes the CPU until it is ready, and the GPU from then on.
    void keepGpuReady();
    /// Once it is ready, copies the whole of the fields that the last request read, if they fit. For idle time.
    void uploadLastFields(const std::stop_token& stop);
    /// Empties every device's cache.
    void forgetFields();
    /// Gives back all the memory that the devices keep. It starts none.
    void release();

private:
    void look();
    [[nodiscard]] bool isStarting(std::chrono::milliseconds patience = {}) const;
    [[nodiscard]] bool avoidsGpu() const { return std::chrono::steady_clock::now() < m_avoidUntil; }
    Device& named(const std::string& name);
    Device& automatic(const Workload& workload, const Job& job);
    bool gpuIsFaster(const Workload& workload, const Job& job);

    GpuFinder m_finder;
    std::filesystem::path m_ratesFile;
    std::unique_ptr<Device> m_cpu;
    std::vector<std::unique_ptr<Device>> m_gpus;
    std::string m_whyNoGpu;
    double m_startSeconds = 0; ///< Spent on starting the driver and the card.
    std::string m_setback;
    std::chrono::steady_clock::time_point m_avoidUntil;
    std::string m_whyAvoided;

    bool m_keepsGpuReady = false;
    Device* m_lastGpu = nullptr; ///< Where the last request ran, or would have.
    std::vector<SourcePtr> m_lastFields;
    std::optional<FieldUpload> m_upload;
    std::future<void> m_starting; ///< Last, so that it ends before the devices go.
};

} // namespace halocline
