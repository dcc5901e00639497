#include "compute/core/parallel.h"
#include "compute/gpu/cuda_samples.h"
#include "compute/gpu/voxel_source.h"
#include "embedded/residuals.h"
#include "embedded/shuffles.h"
#include "embedded/voxels.h"

#include <cmath>

namespace halocline {
namespace {

constexpr Index stepSamples = 16;
constexpr Index tileVoxels = 64;
constexpr Index tileShuffles = 16;

template <class Order>
Buffer sendOrders(Gpu& gpu, std::span<const int> orders, const Job& job)
{
    const Index bytes = std::ssize(orders) * Index{sizeof(Order)};
    const auto block = gpu.api().pinnedBlock(bytes);
    auto* const narrow = reinterpret_cast<Order*>(block.get());
    inParallel(job, std::ssize(orders), 65536,
               [&](Index first, Index end) { std::copy(&orders[first], orders.data() + end, narrow + first); });
    return gpu.api().send({block, narrow}, bytes)();
}

/// As many shuffles as keep the screen's verdicts and operands small, in whole blocks.
Index shufflesAtOnce(const ShuffleTask& task, Index bytesEach, Index perBlock, const Job& job)
{
    const Index room = std::min(job.memory / 8, Index{64} << 20);
    return std::clamp<Index>(room / bytesEach / perBlock, 1, ceilDiv(task.shuffles(), perBlock)) * perBlock;
}

} // namespace

// The residuals and each row of a design have length 1, so no partial sum passes 1. Rounding the residuals to float16
// moves the vector of dot products by at most 2⁻¹¹, and rounding a row moves its own product by as much. A tensor core
// cuts each product, and its running sum every few products, at 2⁻²³ of the largest term: at most 2⁻²² for each sample.
// Squares and roots in float32 add a little for each row.
double tensorCoreTolerance(Index samples, Index rows)
{
    const double eachRow = 0x1p-11 + 0x1p-22 * static_cast<double>(samples + stepSamples);
    return 1.02 * (0x1p-11 + std::sqrt(rows) * eachRow) + 0x1p-23 * static_cast<double>(rows);
}

std::vector<double> largestSharesOnGpu(Gpu& gpu, const ShuffleTask& task, Job& job)
{
    const Index used = std::ssize(task.samples);
    const bool narrow = used <= 65536;
    const Buffer orders = (narrow ? sendOrders<std::uint16_t> : sendOrders<int>)(gpu, task.orders, job);
    VoxelSource source(gpu, task);
    const Index voxels = source.paddedVoxels;
    const Index steps = 2 * ceilDiv(used, 2 * stepSamples); // A stage holds two.
    const Index designBytes = 2 * task.rows() * steps * stepSamples;
    const Index perBlock = (task.basis.empty() ? 8 : 4) * tileShuffles;
    const Index batch = shufflesAtOnce(task, designBytes + 4 * voxels / tileVoxels, perBlock, job);

    const auto largest = gpu.allocate<double>(task.shuffles());
    std::vector<std::shared_ptr<void>> held;
    const auto bind = [&](const char* type, const char* name, std::shared_ptr<void> memory) {
        source.pointer(type, name, held.emplace_back(std::move(memory)).get());
    };
    bind("const double", "contrasts", gpu.upload(task.contrasts));
    bind("void", "fits", gpu.allocate<double>(voxels * (4 + task.basisRows())));
    bind("unsigned", "usable", gpu.allocate<unsigned>(voxels / 32));
    bind("void", "residuals", gpu.allocate<char>(2 * voxels * steps * stepSamples));
    bind("void", "designs", gpu.allocate<char>(batch * designBytes));
    bind("unsigned", "verdicts", gpu.allocate<unsigned>(batch * voxels / tileVoxels));
    bind("double", "largest", largest);
    source.pointer("const void", "orders", orders.get());
    source.declare(narrow ? "using Order = unsigned short;\n" : "using Order = int;\n");
    source.constant("basisRows", task.basisRows());
    source.constant("hasNuisance", !task.basis.empty());
    source.integer("shuffles", task.shuffles());
    source.integer("rows", task.rows());
    source.integer("steps", steps);
    source.real("tolerance", tensorCoreTolerance(used, task.rows()));
    const std::size_t firstPlace = source.integer("firstShuffle", 0);
    const std::size_t batchPlace = source.integer("batch", 0);

    CudaApi::Module& module = gpu.module(source.text({embedded::voxels, embedded::residuals, embedded::shuffles}), job);
    gpu.compute(job, [&] {
        const Index voxelBlocks = voxels / VoxelSource::blockVoxels;
        module.launch("packResiduals", {voxelBlocks, VoxelSource::blockVoxels}, source.params());
        for (Index first = 0; first < task.shuffles(); first += batch) {
            const Index count = std::min(batch, task.shuffles() - first);
            const Index designBlocks = ceilDiv(count, perBlock);
            source.set(firstPlace, first);
            source.set(batchPlace, designBlocks * perBlock);
            module.launch("packDesigns", {designBlocks * perBlock / tileShuffles * task.rows() * steps, 32},
                          source.params());
            module.launch("screen", {voxelBlocks * designBlocks}, source.params());
            module.launch("recheck", {ceilDiv(count, 8)}, source.params());
        }
    });
    return gpu.download(largest.get(), task.shuffles(), job);
}

} // namespace halocline
