#include "compute/gpu/cuda_samples.h"

#include "compute/device/anova.h"
#include "compute/gpu/voxel_source.h"
#include "embedded/anova.h"
#include "embedded/group_statistics.h"
#include "embedded/residuals.h"
#include "embedded/scan.h"
#include "embedded/voxels.h"

namespace halocline {
namespace {

constexpr Index voxelMask = 0xffffff;

/// Eight designs side by side, and zeros up to `designs`.
std::vector<double> interleaved(const ScanTask& task, Index designs)
{
    const Index each = task.rows * std::ssize(task.samples);
    std::vector<double> values(designs * each);
    for (Index design = 0; design < task.designs; ++design)
        for (Index i = 0; i < each; ++i)
            values[(design / 8 * each + i) * 8 + design % 8] = task.coefficients[design * each + i];
    return values;
}

ScanResult unpack(const ScanTask& task, const std::vector<std::uint64_t>& peaks, const std::vector<double>& best)
{
    ScanResult result;
    for (Index design = 0; design < task.designs; ++design) {
        result.peaks.push_back(std::bit_cast<double>(peaks[design]));
        result.peakVoxels.push_back(static_cast<Index>(~peaks[peaks.size() / 2 + design] & voxelMask));
    }
    for (Index voxel = 0; voxel < task.voxels(); ++voxel) {
        result.best.push_back(best[voxel]);
        result.bestDesigns.push_back(static_cast<Index>(best[best.size() / 2 + voxel]));
    }
    return result;
}

} // namespace

void groupStatisticsOnGpu(Gpu& gpu, const GroupTask& task, double* host, Job& job)
{
    VoxelSource source(gpu, task);
    const auto starts = gpu.upload(task.groupStarts);
    const auto out = gpu.allocate<double>(anovaOutputs * task.voxels());
    source.constant("welch", task.welch);
    source.constant("hasBasis", !task.basis.empty());
    source.integer("groups", std::ssize(task.groupStarts) - 1);
    source.integer("basisRows", task.basisRows());
    source.integer("covariates", task.covariates);
    source.pointer("const int", "groupStarts", starts.get());
    source.pointer("double", "out", out.get());
    CudaApi::Module& module
        = gpu.module(source.text({embedded::anova, embedded::voxels, embedded::group_statistics}), job);
    gpu.compute(job, [&] { module.launch("groupStatistics", {ceilDiv(task.voxels(), 64), 64}, source.params()); });
    gpu.api().download(host, out.get(), 8 * task.voxels() * anovaOutputs, job.timings);
}

ScanResult scanOnGpu(Gpu& gpu, const ScanTask& task, Job& job)
{
    VoxelSource source(gpu, task);
    const Index voxels = source.paddedVoxels;
    const Index designs = ceilDiv(task.designs, 8) * 8;
    const auto coefficients = gpu.upload<double>(interleaved(task, designs));
    const auto peaks = gpu.zeros<std::uint64_t>(2 * designs);
    const auto residuals = gpu.allocate<double>(voxels * std::ssize(task.samples));
    const auto best = gpu.allocate<double>(2 * voxels);

    source.constant("hasNuisance", task.nuisanceRows > 0);
    source.constant("basisRows", task.basisRows());
    source.integer("paddedDesigns", designs);
    source.integer("designs", task.designs);
    source.integer("rows", task.rows);
    source.integer("nuisanceRows", task.nuisanceRows);
    source.pointer("const double", "coefficients", coefficients.get());
    source.pointer("double", "residuals", residuals.get());
    source.pointer("unsigned long long", "peaks", peaks.get());
    source.pointer("double", "best", best.get());
    CudaApi::Module& module = gpu.module(source.text({embedded::voxels, embedded::residuals, embedded::scan}), job);
    gpu.compute(job, [&] {
        for (const char* kernel : {"storeResiduals", "scan"})
            module.launch(kernel, {voxels / VoxelSource::blockVoxels, VoxelSource::blockVoxels}, source.params());
    });
    return unpack(task, gpu.download(peaks.get(), 2 * designs, job), gpu.download(best.get(), 2 * voxels, job));
}

} // namespace halocline
