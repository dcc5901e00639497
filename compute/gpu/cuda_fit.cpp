#include "compute/gpu/cuda_samples.h"
#include "compute/gpu/voxel_source.h"
#include "embedded/anova.h"
#include "embedded/evidence.h"
#include "embedded/fit.h"
#include "embedded/refit.h"
#include "embedded/voxel_fit.h"
#include "embedded/voxels.h"

namespace halocline {
namespace {

constexpr Index fitThreads = VoxelSource::blockVoxels;
constexpr Index productRowsInTile = 16;

Index inWholeBlocks(Index voxels)
{
    return ceilDiv(voxels, fitThreads) * fitThreads;
}

/// Enough to fill a large card, unless their scratch would take too much memory.
Index fitBlocksFor(Index items, Index scratchEach, const Job& job)
{
    constexpr Index mostBlocks = 4096;
    const Index room = std::min(job.memory / 16, Index{256} << 20) / (8 * fitThreads * std::max<Index>(scratchEach, 1));
    return std::clamp<Index>(std::min(room, mostBlocks), 1, ceilDiv(items, fitThreads));
}

template <class T>
Buffer sendPinned(Gpu& gpu, std::span<const T> values)
{
    const auto bytes = static_cast<Index>(values.size_bytes());
    const auto block = gpu.api().pinnedBlock(bytes);
    std::ranges::copy(values, reinterpret_cast<T*>(block.get()));
    return gpu.api().send({block, block.get()}, bytes)();
}

/// The inverse of the kernel's `rankOf`. No voxel has the rank 0.
double evidenceOfRank(std::uint64_t rank)
{
    constexpr std::uint64_t topBit = std::uint64_t{1} << 63;
    if (rank == 0)
        return -HUGE_VAL;
    return std::bit_cast<double>((rank & topBit) != 0 ? rank ^ topBit : ~rank);
}

void describeRefit(const RefitTask& task, KernelSource& source)
{
    source.constant("kind", task.columns.kind);
    source.pointer("double", "columns", task.columns.memory.get());
    source.integer("voxels", task.columns.voxels);
    source.integer("paddedVoxels", inWholeBlocks(task.columns.voxels));
    source.integer("samples", task.columns.samples);
    source.integer("fixed", task.fixedCount());
    source.integer("moving", task.movingCount());
    source.integer("nuisanceRows", task.nuisanceRows);
    source.integer("isOneSided", task.isOneSided ? 1 : 0);
    source.real("leverage", task.leverage);
    source.real("slack", task.slack());
}

} // namespace

VoxelColumns fitVoxelsOnGpu(Gpu& gpu, const FitTask& task, double* host, Job& job)
{
    VoxelColumns columns = task.columns();
    VoxelSource source(gpu, task);
    const Index scratchEach = fitting::fitScratch(static_cast<int>(task.basisRows()));
    const Index blocks = fitBlocksFor(columns.voxels, scratchEach, job);
    const Buffer listed = sendPinned(gpu, task.listed);
    const auto starts = gpu.upload(task.groupStarts);
    const auto scratch = gpu.allocate<double>(blocks * fitThreads * scratchEach);
    const auto out = gpu.allocate<double>(fitting::fitOutputs * columns.voxels);
    columns.memory = gpu.allocate<double>(columns.height() * inWholeBlocks(columns.voxels));
    source.integer("threads", blocks * fitThreads);
    source.integer("listedCount", columns.voxels);
    source.integer("paddedListed", inWholeBlocks(columns.voxels));
    source.integer("rows", task.basisRows());
    source.integer("nuisanceRows", task.nuisanceRows);
    source.integer("meanIsNuisance", task.meanIsNuisance ? 1 : 0);
    source.integer("groups", columns.groups);
    source.pointer("const int", "listed", listed.get());
    source.pointer("const int", "groupStarts", starts.get());
    source.pointer("double", "scratch", scratch.get());
    source.pointer("double", "columns", columns.memory.get());
    source.pointer("double", "out", out.get());
    CudaApi::Module& module
        = gpu.module(source.text({embedded::anova, embedded::voxel_fit, embedded::voxels, embedded::fit}), job);
    gpu.compute(job, [&] { module.launch("fitVoxels", {blocks, fitThreads}, source.params()); });
    if (task.kind != FitKind::FitWelch)
        gpu.api().download(host, out.get(), 8 * columns.voxels * fitting::fitOutputs, job.timings);
    return columns;
}

std::vector<double> refitOnGpu(Gpu& gpu, const RefitTask& task, float* hostMaps, Job& job)
{
    const Index voxels = task.columns.voxels;
    const Index padded = inWholeBlocks(voxels);
    const Index room = std::min(job.memory / 8, Index{256} << 20);
    const Index batch = std::clamp<Index>(room / (8 * padded * task.movingCount()), 1, task.shuffles());
    const auto tilesFor = [&](Index shuffles) { return ceilDiv(shuffles * task.movingCount(), productRowsInTile); };
    const Index scratchEach
        = task.columns.kind == FitKind::FitWithGaps ? fitting::fitScratch(static_cast<int>(task.rows)) : 0;
    const Index blocks = fitBlocksFor(batch * voxels, scratchEach, job);

    const Buffer moving = sendPinned(gpu, task.movingRows);
    const auto fixed = gpu.upload(task.fixedRows);
    const auto products = gpu.allocate<double>(tilesFor(batch) * productRowsInTile * padded);
    const auto scratch = gpu.allocate<double>(blocks * fitThreads * scratchEach);
    const auto maps = hostMaps ? gpu.allocate<float>(task.shuffles() * voxels) : nullptr;
    const auto largest = gpu.zeros<std::uint64_t>(task.shuffles());
    KernelSource source;
    describeRefit(task, source);
    source.integer("threads", blocks * fitThreads);
    source.pointer("const double", "movingRows", moving.get());
    source.pointer("const double", "fixedRows", fixed.get());
    source.pointer("double", "products", products.get());
    source.pointer("double", "scratch", scratch.get());
    source.pointer("float", "maps", maps.get());
    source.pointer("unsigned long long", "largest", largest.get());
    const std::size_t firstPlace = source.integer("firstShuffle", 0);
    const std::size_t batchPlace = source.integer("batch", 0);
    const std::size_t rowsPlace = source.integer("productRows", 0);

    CudaApi::Module& module
        = gpu.module(source.text({embedded::anova, embedded::voxel_fit, embedded::evidence, embedded::refit}), job);
    gpu.compute(job, [&] {
        for (Index first = 0; first < task.shuffles(); first += batch) {
            const Index count = std::min(batch, task.shuffles() - first);
            source.set(firstPlace, first);
            source.set(batchPlace, count);
            source.set(rowsPlace, count * task.movingCount());
            module.launch("multiplyColumns", {padded / fitThreads * tilesFor(count), fitThreads}, source.params());
            module.launch("weighRefits", {blocks, fitThreads}, source.params());
        }
    });
    if (hostMaps)
        gpu.api().download(hostMaps, maps.get(), 4 * task.shuffles() * voxels, job.timings);
    std::vector<double> found(task.shuffles());
    std::ranges::transform(gpu.download(largest.get(), task.shuffles(), job), found.begin(), evidenceOfRank);
    return found;
}

} // namespace halocline
