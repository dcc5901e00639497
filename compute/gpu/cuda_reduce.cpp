#include "compute/gpu/cuda_reduce.h"

#include "embedded/reduce.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index blockThreads = 256;

/// Several waves of the largest card, so that the last one is a small share.
constexpr Index wantedThreads = Index{1} << 21;

/// A thread takes at least this many points, beside which the final shuffles are cheap.
constexpr Index leastPointsPerThread = 32;
constexpr Index mostPointsPerPiece = 64;

struct Geometry {
    std::size_t lineAxis = 0;
    Index lanes = 1;
    Index pieceLength = 1;
    Index pieces = 1;
    Index piecesPerCell = 1;
    Index piecesPerItem = 1;
    Index splits = 1;
    Index mergeLanes = 1;
};

/// Gives a task with nothing to reduce an axis of one point for its lines.
ReduceTask withReducedAxis(ReduceTask task)
{
    if (std::ranges::count(task.reduced, true) == 0) {
        task.reduced.push_back(true);
        task.kernel.extents.push_back(1);
        for (Operand& operand : task.kernel.operands)
            operand.walks.emplace_back(1, 0, 0);
    }
    return task;
}

Geometry geometryOf(const ReduceTask& task)
{
    Geometry g;
    for (std::size_t axis = 0; axis < task.reduced.size(); ++axis)
        g.lineAxis = task.reduced[axis] ? axis : g.lineAxis;
    const Index length = task.kernel.extents[g.lineAxis];
    const Index cells = task.count(false);
    if (g.lineAxis == task.kernel.rowAxis() || cells < 32)
        g.lanes = length >= 128 ? 32 : length >= 16 ? 8 : 1;
    g.pieceLength = std::min(length, g.lanes * mostPointsPerPiece);
    g.pieces = ceilDiv(length, g.pieceLength);
    g.piecesPerCell = task.count(true) / length * g.pieces;
    const Index pointsPerThread = std::max(leastPointsPerThread, cells * task.count(true) / wantedThreads);
    g.piecesPerItem = std::clamp<Index>(pointsPerThread * g.lanes / g.pieceLength, 1, g.piecesPerCell);
    g.splits = ceilDiv(g.piecesPerCell, g.piecesPerItem);
    g.mergeLanes = g.splits > 1024 ? blockThreads : g.lanes > 1 || g.splits > 64 ? 32 : 1;
    return g;
}

KernelSource sourceOf(const ReduceTask& task, const Geometry& g)
{
    KernelSource source;
    source.evaluate(task.kernel, g.lineAxis, KernelSource::Outputs::OnlyReduced);
    std::string kinds;
    for (const Reduction reduction : task.reductions)
        kinds += "slga"[static_cast<int>(reduction)];
    source.declare(fmt::format("#define KINDS \"{}\"\n", kinds));
    source.axisSet("reducedAxes", task.reduced);
    source.constant("lanes", g.lanes);
    source.constant("mergeLanes", g.mergeLanes);
    source.constant("batch", batchOf(task.kernel, g.lineAxis));
    source.integer("cells", task.count(false));
    source.integer("splits", g.splits);
    source.integer("pieces", g.pieces);
    source.integer("pieceLength", g.pieceLength);
    source.integer("piecesPerCell", g.piecesPerCell);
    source.integer("piecesPerItem", g.piecesPerItem);
    return source;
}

} // namespace

Device::Replay prepareOnGpu(Gpu& gpu, const ReduceTask& original, Job& job)
{
    const ReduceTask task = withReducedAxis(original.simplified());
    const Geometry g = geometryOf(task);
    const Index cells = task.count(false);
    const Index count = cells * std::ssize(task.reductions);
    const auto partials = gpu.allocate<double>(count * g.splits);
    const auto result = g.splits == 1 ? partials : gpu.allocate<double>(count);

    KernelSource source = sourceOf(task, g);
    source.pointer("double", "partials", partials.get());
    source.pointer("double", "result", result.get());
    CudaApi::Module& module = gpu.module(source.text({embedded::reduce}), job);
    return [=, &gpu, &module, held = partials, params = source.params()](std::span<double> out, Job& later) {
        gpu.compute(later, [&] {
            module.launch("reduce", {ceilDiv(cells * g.splits * g.lanes, blockThreads)}, params);
            if (g.splits > 1)
                module.launch("merge", {ceilDiv(count * g.mergeLanes, blockThreads)}, params);
        });
        gpu.api().download(out.data(), result.get(), static_cast<Index>(out.size_bytes()), later.timings);
    };
}

std::vector<double> reduceOnGpu(Gpu& gpu, const ReduceTask& task, Job& job)
{
    std::vector<double> out(task.reductions.size() * task.count(false));
    prepareOnGpu(gpu, task, job)(out, job);
    return out;
}

} // namespace halocline
