#pragma once

#include "compute/cuda/cuda_api.h"
#include "compute/engine/engine.h"

namespace halocline {

/// The devices of a process. GPUs are looked for only when one is wanted, since that starts the driver.
class DevicePool {
public:
    using GpuFinder = std::function<std::vector<std::unique_ptr<CudaApi>>()>;

    explicit DevicePool(GpuFinder finder = findGpus);

    Device& cpu() { return *m_cpu; }

    /// The CPU, then each GPU.
    std::vector<Device*> all();

    /// Empty if there is a GPU.
    const std::string& whyNoGpu();

    /// `name` is "cpu", "cuda", "cuda:N", or "auto" or empty for the device expected to finish the work first.
    /// A device that is named and missing is an error, never a quiet fallback.
    Device& choose(const std::string& name, const Workload& workload, int threads = 0);

    /// After a fault, whose effects on a card outlast the call that met it.
    void retireGpus(const std::string& reason);

private:
    void look();
    Device& fastest(const Workload& workload, int threads);

    GpuFinder m_finder;
    std::unique_ptr<Device> m_cpu;
    std::vector<std::unique_ptr<Device>> m_gpus;
    std::string m_whyNoGpu;
};

} // namespace halocline
