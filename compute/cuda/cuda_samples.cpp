#include "compute/cuda/cuda_samples.h"

#include "compute/device/anova.h"
#include "embedded/anova.h"
#include "embedded/group_statistics.h"
#include "embedded/scan.h"
#include "embedded/voxels.h"

namespace halocline {
namespace {

constexpr Index tile = 128;
constexpr Index voxelMask = 0xffffff;

/// The source and the tables that `voxels.cuh` needs.
struct VoxelSource : KernelSource {
    VoxelSource(Gpu& gpu, const SampleKernel& task, Job& job)
        : samples(gpu.upload(task.samples, job))
        , basis(gpu.upload(task.basis, job))
    {
        evaluate(task.kernel, task.sampleAxis);
        integer("voxels", task.voxels());
        integer("used", std::ssize(task.samples));
        pointer("const int", "samples", samples.get());
        pointer("const double", "basis", basis.get());
    }

    std::shared_ptr<int> samples;
    std::shared_ptr<double> basis;
};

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
    for (Index voxel = 0; voxel < task.voxels() && task.exact; ++voxel) {
        result.best.push_back(best[voxel]);
        result.bestDesigns.push_back(static_cast<Index>(best[best.size() / 2 + voxel]));
    }
    return result;
}

} // namespace

std::vector<double> groupStatisticsOnGpu(Gpu& gpu, const GroupTask& task, Job& job)
{
    VoxelSource source(gpu, task, job);
    const auto starts = gpu.upload(task.groupStarts, job);
    const auto out = gpu.allocate<double>(anovaOutputs * task.voxels());
    source.constant("welch", task.welch);
    source.integer("groups", std::ssize(task.groupStarts) - 1);
    source.integer("basisRows", task.basisRows());
    source.integer("covariates", task.covariates);
    source.pointer("const int", "groupStarts", starts.get());
    source.pointer("double", "out", out.get());
    CudaApi::Module& module
        = gpu.module(source.text({embedded::anova, embedded::voxels, embedded::group_statistics}), job);
    gpu.compute(job, [&] { module.launch("groupStatistics", {ceilDiv(task.voxels(), 64), 64}, source.params()); });
    return gpu.download(out.get(), anovaOutputs * task.voxels(), job);
}

ScanResult scanOnGpu(Gpu& gpu, const ScanTask& task, Job& job)
{
    const Index voxels = ceilDiv(task.voxels(), tile) * tile;
    const Index designs = task.exact ? ceilDiv(task.designs, 8) * 8 : ceilDiv(task.designs, tile) * tile;
    const Index steps = ceilDiv(std::ssize(task.samples), 16);
    const auto coefficients = gpu.upload<double>(interleaved(task, designs), job);
    const auto peaks = gpu.upload<std::uint64_t>(std::vector<std::uint64_t>(2 * designs), job);
    const auto residuals = gpu.allocate<char>(voxels * steps * 16 * (task.exact ? 8 : 4));
    const auto halves = gpu.allocate<float>(task.exact ? 1 : designs * task.rows * steps * 16);
    const auto best = gpu.allocate<double>(2 * voxels);

    VoxelSource source(gpu, task, job);
    source.constant("exact", task.exact);
    source.constant("hasNuisance", task.nuisanceRows > 0);
    source.constant("basisRows", task.basisRows());
    for (const auto& [name, value] : {std::pair{"paddedVoxels", voxels},
                                      {"paddedDesigns", designs},
                                      {"designs", task.designs},
                                      {"rows", task.rows},
                                      {"nuisanceRows", task.nuisanceRows},
                                      {"steps", steps}})
        source.integer(name, value);
    source.pointer("const void", "coefficients", coefficients.get());
    source.pointer("void", "residuals", residuals.get());
    source.pointer("void", "designHalves", halves.get());
    source.pointer("unsigned long long", "peaks", peaks.get());
    source.pointer("double", "best", best.get());
    CudaApi::Module& module = gpu.module(source.text({embedded::voxels, embedded::scan}), job);
    gpu.compute(job, [&] {
        module.launch("prepare", {voxels / tile, tile}, source.params());
        if (task.exact)
            return module.launch("scanExact", {voxels / tile, tile}, source.params());
        module.launch("splitDesigns", {designs / 8 * task.rows * steps, tile}, source.params());
        module.launch("scanHalves", {voxels / tile * (designs / tile)}, source.params());
    });
    return unpack(task, gpu.download(peaks.get(), 2 * designs, job),
                  task.exact ? gpu.download(best.get(), 2 * voxels, job) : std::vector<double>());
}

} // namespace halocline
