#include "compute/cuda/cuda_device.h"

#include "compute/cuda/cuda_bin.h"
#include "compute/cuda/cuda_reduce.h"
#include "compute/cuda/cuda_samples.h"
#include "compute/cuda/cuda_transform.h"
#include "compute/cuda/power_common.h"
#include "embedded/sweep.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index sweepBytesPerBlock = 32768;

class CudaDevice final : public Device {
public:
    CudaDevice(std::unique_ptr<CudaApi> api, int number)
        : m_gpu(std::move(api))
        , m_info{.id = fmt::format("cuda:{}", number),
                 .name = m_gpu.properties().name,
                 .precision = "float32 and float64 data, float64 sums",
                 .memory = m_gpu.properties().memory,
                 .slabBytes = Index{256} << 20}
    {
    }

    CudaDevice(const CudaDevice&) = delete;
    CudaDevice& operator=(const CudaDevice&) = delete;
    ~CudaDevice() override { cache().clear(); }

    [[nodiscard]] const DeviceInfo& info() const override { return m_info; }

    /// Half of what other programs leave free holds fields; the rest is for slabs and work areas.
    Index start() override
    {
        if (m_workingMemory == 0) {
            m_workingMemory = m_gpu.api().freeMemory() / 2;
            cache().setCapacity(m_workingMemory);
        }
        return m_workingMemory;
    }

    Buffer upload(Buffer host, Index bytes, Job& job) override
    {
        return m_gpu.upload(std::span(static_cast<const std::byte*>(host.get()), bytes), job);
    }

    std::vector<double> reduce(const ReduceTask& task, Job& job) override { return reduceOnGpu(m_gpu, task, job); }

    Replay prepare(const ReduceTask& task, Job& job) override { return prepareOnGpu(m_gpu, task, job); }

    void uploadAgain(const Buffer& uploaded, const void* host, Index bytes) override
    {
        m_gpu.api().upload(const_cast<void*>(uploaded.get()), host, bytes);
    }

    PowerSums power(const PowerTask& task, Job& job) override { return powerOnGpu(m_gpu, task, job); }
    void transform(const TransformTask& task, void* out, Job& job) override { transformOnGpu(m_gpu, task, out, job); }

    std::vector<double> groupStatistics(const GroupTask& task, Job& job) override
    {
        return groupStatisticsOnGpu(m_gpu, task, job);
    }
    ScanResult scan(const ScanTask& task, Job& job) override { return scanOnGpu(m_gpu, task, job); }
    std::vector<std::int64_t> bin(const BinTask& task, Job& job) override { return binOnGpu(m_gpu, task, job); }

    double measureBandwidth(Job& job) override
    {
        const Index bytes = std::min(start() / 2, 40 * m_gpu.properties().cacheBytes);
        return sweep(bytes, 7, job);
    }

    void flushProcessorCache() override
    {
        Job job;
        sweep(4 * m_gpu.properties().cacheBytes, 1, job);
    }

private:
    /// The best bytes per second of some reads of a fresh buffer.
    double sweep(Index bytes, int repeats, Job& job)
    {
        const Index blocks = std::max<Index>(bytes / sweepBytesPerBlock, 1);
        const auto data = m_gpu.allocate<char>(blocks * sweepBytesPerBlock);
        const auto sink = m_gpu.allocate<unsigned>(1);
        KernelSource source;
        source.pointer("char", "data", data.get());
        source.pointer("unsigned", "sink", sink.get());
        CudaApi::Module& module = m_gpu.module(source.text({embedded::sweep}), job);
        module.launch("fill", {blocks}, source.params());
        double best = 0;
        for (int repeat = 0; repeat < repeats; ++repeat) {
            m_gpu.api().startTimer();
            module.launch("sweep", {blocks}, source.params());
            best = std::max(best, static_cast<double>(blocks * sweepBytesPerBlock) / m_gpu.api().stopTimer());
        }
        return best;
    }

    Gpu m_gpu;
    DeviceInfo m_info;
    Index m_workingMemory = 0;
};

} // namespace

std::unique_ptr<Device> makeCudaDevice(std::unique_ptr<CudaApi> api, int number)
{
    return std::make_unique<CudaDevice>(std::move(api), number);
}

} // namespace halocline
