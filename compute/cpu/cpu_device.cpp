#include "compute/cpu/cpu_device.h"

#include "compute/core/huge_pages.h"
#include "compute/cpu/columns/cpu_columns.h"
#include "compute/cpu/fourier/cpu_fourier.h"
#include "compute/cpu/reduce/cpu_bin.h"
#include "compute/cpu/reduce/cpu_reduce.h"
#include "compute/cpu/rows/row_folds.h"
#include "compute/cpu/samples/cpu_samples.h"

#include <hwy/timer.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace halocline {
namespace {

std::string processorModel()
{
    std::array<char, 100> model{};
    hwy::platform::GetCpuString(model.data());
    return model.data();
}

class CpuDevice final : public Device {
public:
    CpuDevice()
        : m_info{.id = "cpu",
                 .name = fmt::format("CPU, {} thread{}", cpuThreadCount(), cpuThreadCount() == 1 ? "" : "s"),
                 .precision = "float32 and float64 data, float64 sums",
                 .details = processorModel(),
                 .memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE),
                 // A slab that has just been read is still in the last-level cache.
                 .slabBytes = std::max<Index>(8, cpuThreadCount()) << 20,
                 .isHost = true}
    {
    }

    [[nodiscard]] const DeviceInfo& info() const override { return m_info; }
    Buffer upload(Buffer host, Index) override { return host; }

    std::vector<double> reduce(const ReduceTask& task, Job& job) override
    {
        return timed(job, [&] { return reduceOnCpu(task, job); });
    }

    Replay prepare(const ReduceTask& task, Job& job) override
    {
        return [this, replay = timed(job, [&] { return prepareOnCpu(task); })](std::span<double> out, Job& later) {
            timed(later, [&] { replay(out, later); });
        };
    }

    PowerSums power(const PowerTask& task, Job& job) override
    {
        return timed(job, [&] { return powerOnCpu(task, m_plans, job); });
    }

    void transform(const TransformTask& task, void* out, Job& job) override
    {
        timed(job, [&] { transformOnCpu(task, out, m_plans, job); });
    }

    void groupStatistics(const GroupTask& task, double* out, Job& job) override
    {
        timed(job, [&] { groupStatisticsOnCpu(task, out, job); });
    }

    std::vector<double> largestShares(const ShuffleTask& task, Job& job) override
    {
        return timed(job, [&] { return largestSharesOnCpu(task, job); });
    }

    VoxelColumns fitVoxels(const FitTask& task, double* out, Job& job) override
    {
        return timed(job, [&] { return fitVoxelsOnCpu(task, out, job); });
    }

    std::vector<double> refit(const RefitTask& task, float* maps, Job& job) override
    {
        return timed(job, [&] { return refitOnCpu(task, maps, job); });
    }

    ScanResult scan(const ScanTask& task, Job& job) override
    {
        return timed(job, [&] { return scanOnCpu(task, job); });
    }

    std::vector<std::int64_t> bin(const BinTask& task, Job& job) override
    {
        return timed(job, [&] { return binOnCpu(task, job); });
    }

    void columns(const ColumnTask& task, Job& job) override
    {
        timed(job, [&] { columnsOnCpu(task, job); });
    }

    MatrixFactor factor(const MatrixTask& task, Factoring how, Job& job) override
    {
        return timed(job, [&] { return factorOnCpu(task, how, job); });
    }

    void download(const void* device, void* host, Index bytes, Job&) override { std::memcpy(host, device, bytes); }

    double measureBandwidth(Job& job) override
    {
        const std::vector<double> data = largeVector(Index{64} << 20, 1.5);
        std::vector<double> seconds(7);
        for (double& time : seconds) {
            const Stopwatch watch(time);
            arena(job).execute([&] { sweep(data); });
        }
        return static_cast<double>(data.size() * sizeof(double)) / std::ranges::min(seconds);
    }

    void flushProcessorCache() override
    {
        m_flush.resize(Index{16} << 20, 1.5);
        sweep(m_flush);
    }

private:
    static void sweep(const std::vector<double>& data)
    {
        const RowFunction sum = foldFunction(Reduction::Sum, false, RowKind::Doubles, {});
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, data.size(), 65536), [&](const auto& range) {
            std::array<double, maxLanes> lanes{};
            const double* first = &data[range.begin()];
            sum({first, nullptr, nullptr, lanes.data(), static_cast<Index>(range.size()),
                 reinterpret_cast<const char*>(first + 256), 64});
        });
    }

    tbb::task_arena& arena(const Job& job)
    {
        const int threads = job.threads > 0 ? std::min(job.threads, cpuThreadCount()) : cpuThreadCount();
        if (!m_arena || m_arena->max_concurrency() != threads)
            m_arena.emplace(threads);
        return *m_arena;
    }

    template <class Work>
    std::invoke_result_t<Work> timed(Job& job, Work work)
    {
        const Stopwatch watch(job.timings.compute);
        return arena(job).execute(work);
    }

    DeviceInfo m_info;
    std::optional<tbb::task_arena> m_arena;
    LastLineFft m_plans;
    std::vector<double> m_flush;
};

} // namespace

std::unique_ptr<Device> makeCpuDevice()
{
    return std::make_unique<CpuDevice>();
}

int cpuThreadCount()
{
    return tbb::info::default_concurrency();
}

} // namespace halocline
