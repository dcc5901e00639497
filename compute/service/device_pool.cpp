#include "compute/service/device_pool.h"

#include "compute/cpu/cpu_device.h"
#include "compute/gpu/cuda_device.h"

#include <algorithm>

namespace halocline {
namespace {

using namespace std::chrono_literals;

/// No card starts faster than this, and no thread of a CPU is slower. Work that is short even so needs no measuring.
constexpr double quickestStart = 0.15;
constexpr Rates slowestThread{.readBytes = 4e9, .transformFlops = 5e9, .productFlops = 20e9};

/// With less, slabs are so small that the CPU is faster.
constexpr Index leastUsefulMemory = Index{32} << 20;

/// Reading more than this on the chance that it is wanted would burden a shared disk.
constexpr Index mostUploadedAhead = Index{4} << 30;

/// A card that was busy or full may be free again after this long.
constexpr auto respite = 60s;

/// Throws DeviceError.
void requireReady(Device& gpu, const Job& job)
{
    if (const Index free = gpu.start(); free < leastUsefulMemory)
        throw DeviceOccupied("The GPU is nearly full: it has {} to spare.", formatBytes(static_cast<double>(free)));
    // The others of a team could not start again in step, so what can be known now must be.
    if (const Names missing = job.team->size() > 1 ? gpu.missingLibraries() : Names(); !missing.empty())
        throw DeviceUnavailable("{}", join(missing, " "));
}

} // namespace

DevicePool::DevicePool(GpuFinder finder, std::filesystem::path ratesFile)
    : m_finder(std::move(finder))
    , m_ratesFile(std::move(ratesFile))
    , m_cpu(makeCpuDevice())
{
}

void DevicePool::look()
{
    if (!m_finder)
        return;
    const Stopwatch watch(m_startSeconds);
    try {
        for (auto& api : std::exchange(m_finder, {})())
            m_gpus.push_back(makeCudaDevice(std::move(api)));
    } catch (const DeviceError& error) {
        m_whyNoGpu = error.what();
    }
}

bool DevicePool::isStarting(std::chrono::milliseconds patience) const
{
    return m_starting.valid() && m_starting.wait_for(patience) != std::future_status::ready;
}

std::vector<Device*> DevicePool::all()
{
    look();
    m_starting = {};
    std::vector<Device*> devices{m_cpu.get()};
    for (const auto& gpu : m_gpus)
        devices.push_back(gpu.get());
    return devices;
}

Names DevicePool::ids()
{
    look();
    Names ids{m_cpu->info().id};
    for (const auto& gpu : m_gpus)
        ids.push_back(gpu->info().id);
    return ids;
}

const std::string& DevicePool::whyNoGpu()
{
    look();
    return m_whyNoGpu;
}

Device& DevicePool::choose(const std::string& name, const Workload& workload, const Job& job)
{
    Device& device = isAuto(name) ? automatic(workload, job) : named(name);
    if (m_keepsGpuReady) {
        m_lastFields = workload.sources;
        if (m_upload && std::ranges::count(m_lastFields, m_upload->source()) == 0)
            m_upload.reset();
        m_lastGpu = device.info().isHost ? nullptr : &device;
        if (isAuto(name) && !m_gpus.empty() && !avoidsGpu())
            m_lastGpu = m_gpus.front().get();
    }
    return device;
}

Device& DevicePool::named(const std::string& name)
{
    if (name == "cpu")
        return cpu();

    for (Device* device : all())
        if (device->info().id == name || (name == "cuda" && !device->info().isHost))
            return *device;
    throw Error("Device {} is not available{}. The devices are: {}.", name, m_whyNoGpu.empty() ? "" : ": " + m_whyNoGpu,
                join(ids()));
}

Device& DevicePool::automatic(const Workload& workload, const Job& job)
{
    if (avoidsGpu())
        m_setback = m_whyAvoided;
    if (avoidsGpu() || isStarting())
        return cpu();
    try {
        if (m_keepsGpuReady ? m_gpus.empty() : !gpuIsFaster(workload, job))
            return cpu();
        requireReady(*m_gpus.front(), job);
        return *m_gpus.front();
    } catch (const DeviceError& error) {
        noteFailure(error);
        m_setback = error.what();
        return cpu();
    }
}

bool DevicePool::gpuIsFaster(const Workload& workload, const Job& job)
{
    const int threads = job.threads > 0 ? std::min(job.threads, cpuThreadCount()) : cpuThreadCount();
    const double share = static_cast<double>(threads) / cpuThreadCount();
    if (slowestThread.secondsFor(workload) / threads < quickestStart)
        return false;
    std::optional<MachineRates> rates = MachineRates::load(m_ratesFile);
    if (rates && rates->cpuName != m_cpu->info().name)
        rates.reset();
    if (rates && !rates->favourGpu(workload, share))
        return false;
    look();
    if (m_gpus.empty())
        return false;
    Device& gpu = *m_gpus.front();
    if (!rates || rates->gpuName != gpu.info().name) {
        {
            // A card that is nearly full would be measured as slow.
            const Stopwatch watch(m_startSeconds);
            requireReady(gpu, job);
        }
        const Job probe{.stop = job.stop, .memory = job.memory};
        rates = {m_cpu->info().name, gpu.info().name, measureRates(cpu(), probe), measureRates(gpu, probe)};
        rates->gpu.startSeconds += m_startSeconds;
        // The processes of a team slow each other down.
        if (job.team->size() == 1)
            rates->store(m_ratesFile);
        rates->gpu.startSeconds = 0;
    }
    return rates->favourGpu(workload, share);
}

void DevicePool::noteFailure(const DeviceError& error)
{
    m_starting = {};
    m_upload.reset();
    m_lastGpu = nullptr;
    if (dynamic_cast<const DeviceOccupied*>(&error)) {
        m_avoidUntil = std::chrono::steady_clock::now() + respite;
        m_whyAvoided = error.what();
        for (const auto& gpu : m_gpus)
            gpu->release();
    }
    if (dynamic_cast<const DeviceUnavailable*>(&error))
        return;
    m_gpus.clear();
    m_whyNoGpu = fmt::format("the GPU failed earlier. {}", error.what());
}

void DevicePool::keepGpuReady()
{
    look();
    if (std::exchange(m_keepsGpuReady, true) || m_gpus.empty())
        return;
    // Its outcome is not read: the first request meets any failure again, and reports it.
    m_starting = std::async(std::launch::async, [gpu = m_gpus.front().get()] {
        gpu->start();
        gpu->missingLibraries();
    });
}

void DevicePool::uploadLastFields(const std::stop_token& stop)
{
    while (isStarting(10ms))
        if (stop.stop_requested())
            return;
    Index bytes = 0;
    for (const SourcePtr& field : m_lastFields)
        bytes += field->bytes();
    if (!m_lastGpu || bytes > std::min(m_lastGpu->cache().capacity() / 2, mostUploadedAhead))
        return;
    try {
        for (const SourcePtr& field : m_lastFields) {
            if (FieldUpload::isResident(*m_lastGpu, *field))
                continue;
            if (!m_upload || m_upload->source() != field)
                m_upload.emplace(*m_lastGpu, field);
            if (!m_upload->resume(stop))
                return;
        }
    } catch (const std::exception&) {
        // A request that needs this part of the file, or the card, will say what is wrong with it.
        m_lastFields.clear();
    }
    m_upload.reset();
}

void DevicePool::release()
{
    m_cpu->release();
    for (const auto& gpu : m_gpus)
        gpu->release();
}

void DevicePool::forgetFields()
{
    m_upload.reset();
    m_lastFields.clear();
    for (Device* device : isStarting() ? std::vector{m_cpu.get()} : all())
        device->cache().clear();
}

} // namespace halocline
