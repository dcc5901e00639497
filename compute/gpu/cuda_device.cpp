#include "compute/gpu/cuda_device.h"

#include "compute/gpu/cuda_bin.h"
#include "compute/gpu/cuda_columns.h"
#include "compute/gpu/cuda_reduce.h"
#include "compute/gpu/cuda_samples.h"
#include "compute/gpu/cuda_transform.h"
#include "compute/gpu/power_common.h"
#include "embedded/sweep.h"

#include <algorithm>
#include <fstream>

namespace halocline {
namespace {

constexpr Index sweepBytesPerBlock = 32768;

/// Pinning more at once would starve the rest of the machine.
constexpr Index mostPinned = Index{512} << 20;

std::string detailsOf(const CudaApi::Properties& card)
{
    std::string text
        = fmt::format("Compute capability {}.{}, {} of L2 cache, a driver for CUDA {}.{}", card.architecture / 10,
                      card.architecture % 10, formatBytes(static_cast<double>(card.cacheBytes)), card.driver / 1000,
                      card.driver % 1000 / 10);
    if (std::string release; std::ifstream("/sys/module/nvidia/version") >> release)
        text += fmt::format(" (release {})", release);
    return text;
}

class CudaDevice final : public Device {
public:
    explicit CudaDevice(std::unique_ptr<CudaApi> api)
        : m_gpu(std::move(api))
        , m_info{.id = fmt::format("cuda:{}", m_gpu.properties().ordinal),
                 .name = m_gpu.properties().name,
                 .precision = "float32 and float64 data, float64 sums",
                 .details = detailsOf(m_gpu.properties()),
                 .memory = m_gpu.properties().memory,
                 .slabBytes = Index{128} << 20}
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

    void release() override
    {
        m_workingMemory = 0;
        cache().setCapacity(0);
        m_gpu.release();
    }

    Names missingLibraries() override { return m_gpu.api().missingLibraries(); }

    BlockPool::Block hostBlock(Index bytes) override
    {
        return bytes <= mostPinned ? m_gpu.api().pinnedBlock(bytes) : alignedBlock(bytes);
    }

    Buffer upload(Buffer host, Index bytes) override
    {
        return m_gpu.upload(std::span(static_cast<const std::byte*>(host.get()), bytes));
    }

    Delivery send(Buffer host, Index bytes) override { return m_gpu.api().send(std::move(host), bytes); }
    Buffer reserve(Index bytes) override { return m_gpu.allocate<std::byte>(bytes); }

    std::vector<double> reduce(const ReduceTask& task, Job& job) override { return reduceOnGpu(m_gpu, task, job); }

    Replay prepare(const ReduceTask& task, Job& job) override { return prepareOnGpu(m_gpu, task, job); }

    void uploadAgain(const Buffer& uploaded, const void* host, Index bytes) override
    {
        m_gpu.api().upload(const_cast<void*>(uploaded.get()), host, bytes);
    }

    PowerSums power(const PowerTask& task, Job& job) override { return powerOnGpu(m_gpu, task, job); }
    void transform(const TransformTask& task, void* out, Job& job) override { transformOnGpu(m_gpu, task, out, job); }

    void groupStatistics(const GroupTask& task, double* out, Job& job) override
    {
        groupStatisticsOnGpu(m_gpu, task, out, job);
    }

    std::vector<double> largestShares(const ShuffleTask& task, Job& job) override
    {
        return largestSharesOnGpu(m_gpu, task, job);
    }

    VoxelColumns fitVoxels(const FitTask& task, double* out, Job& job) override
    {
        return fitVoxelsOnGpu(m_gpu, task, out, job);
    }

    std::vector<double> refit(const RefitTask& task, float* maps, Job& job) override
    {
        return refitOnGpu(m_gpu, task, maps, job);
    }

    ScanResult scan(const ScanTask& task, Job& job) override { return scanOnGpu(m_gpu, task, job); }
    std::vector<std::int64_t> bin(const BinTask& task, Job& job) override { return binOnGpu(m_gpu, task, job); }

    void columns(const ColumnTask& task, Job& job) override { columnsOnGpu(m_gpu, task, job); }

    MatrixFactor factor(const MatrixTask& task, Factoring how, Job& job) override
    {
        return factorOnGpu(m_gpu, task, how, job);
    }

    void download(const void* device, void* host, Index bytes, Job& job) override
    {
        m_gpu.api().download(host, device, bytes, job.timings);
    }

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
            Job timed;
            m_gpu.compute(timed, [&] { module.launch("sweep", {blocks}, source.params()); });
            m_gpu.download(sink.get(), 1, timed);
            best = std::max(best, static_cast<double>(blocks * sweepBytesPerBlock) / timed.timings.compute);
        }
        return best;
    }

    Gpu m_gpu;
    DeviceInfo m_info;
    Index m_workingMemory = 0;
};

} // namespace

std::unique_ptr<Device> makeCudaDevice(std::unique_ptr<CudaApi> api)
{
    return std::make_unique<CudaDevice>(std::move(api));
}

} // namespace halocline
