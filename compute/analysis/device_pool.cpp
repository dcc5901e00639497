#include "compute/analysis/device_pool.h"

#include "compute/core/text.h"
#include "compute/cpu/cpu_device.h"
#include "compute/cuda/cuda_device.h"

#include <algorithm>

namespace halocline {
namespace {

// Rough rates. The CPU's are those of docs/performance.md; the GPU's are assumed.
constexpr double bytesPerThread = 12e9;
constexpr double mostCpuBytes = 80e9;
constexpr double flopsPerThread = 25e9;
/// Only matrix products take this many operations for each byte, and they run nearer the processor's peak.
constexpr double productIntensity = 50;
constexpr double productFlopsPerThread = 80e9;
constexpr double gpuStartSeconds = 0.6;
constexpr double gpuCallSeconds = 0.002;
constexpr double uploadBytes = 20e9;
constexpr double gpuFlops = 2e12;

} // namespace

DevicePool::DevicePool(GpuFinder finder)
    : m_finder(std::move(finder))
    , m_cpu(makeCpuDevice())
{
}

void DevicePool::look()
{
    if (!m_finder)
        return;
    try {
        for (auto& api : std::exchange(m_finder, {})())
            m_gpus.push_back(makeCudaDevice(std::move(api), static_cast<int>(m_gpus.size())));
    } catch (const DeviceError& error) {
        m_whyNoGpu = error.what();
    }
}

std::vector<Device*> DevicePool::all()
{
    look();
    std::vector<Device*> devices{m_cpu.get()};
    for (const auto& gpu : m_gpus)
        devices.push_back(gpu.get());
    return devices;
}

const std::string& DevicePool::whyNoGpu()
{
    look();
    return m_whyNoGpu;
}

void DevicePool::retireGpus(const std::string& reason)
{
    m_gpus.clear();
    m_whyNoGpu = reason;
}

Device& DevicePool::choose(const std::string& name, const Workload& workload, int threads)
{
    if (name.empty() || name == "auto")
        return fastest(workload, threads > 0 ? threads : cpuThreadCount());
    if (name == "cpu")
        return cpu();
    if (name != "cuda" && !(name.starts_with("cuda:") && parseInteger(name.substr(5))))
        throw UsageError("--device {} is unknown. The choices are: auto, cpu, cuda, cuda:N.", name);
    Names ids;
    for (Device* device : all()) {
        if (device->info().id == (name == "cuda" ? "cuda:0" : name))
            return *device;
        ids.push_back(device->info().id);
    }
    throw Error("Device {} is not available{}. The devices are: {}.", name, m_whyNoGpu.empty() ? "" : ": " + m_whyNoGpu,
                join(ids));
}

Device& DevicePool::fastest(const Workload& workload, int threads)
{
    const double cpuFlops
        = threads * (workload.flops > productIntensity * workload.bytes ? productFlopsPerThread : flopsPerThread);
    const double onCpu
        = std::max(workload.bytes / std::min(threads * bytesPerThread, mostCpuBytes), workload.flops / cpuFlops);
    Device* const gpu = m_gpus.empty() ? nullptr : m_gpus.front().get();
    const bool started = gpu && gpu->cache().capacity() > 0;
    const bool resident
        = started && std::ranges::all_of(workload.sources, [&](auto id) { return gpu->cache().holdsPartOf(id); });
    const double onGpu = (started ? gpuCallSeconds : gpuStartSeconds) + (resident ? 0 : workload.bytes / uploadBytes)
                         + workload.flops / gpuFlops;
    if (onGpu < onCpu)
        look();
    return onGpu < onCpu && !m_gpus.empty() ? *m_gpus.front() : cpu();
}

} // namespace halocline
