#include "compute/cpu/fourier/line_tiles.h"

namespace halocline {
namespace {

using Axis = PowerTask::Axis;

constexpr Index fewestItems = 32;
constexpr Index leastPointsPerItem = 65536;
/// Where the lines of a tile belong to different cells, a flush costs as much as several tiles.
constexpr Index leastTilesPerFlush = 16;

Shape cellStridesOf(const PowerTask& task)
{
    Shape strides(task.axes.size());
    Index stride = 1;
    for (std::size_t axis = strides.size(); axis-- > 0;)
        if (task.axes[axis] == Axis::Kept)
            strides[axis] = std::exchange(stride, stride * task.kernel.extents[axis]);
    return strides;
}

} // namespace

PowerSums sumOverTiles(const PowerTask& task, Tiling tiling, const Job& job,
                       const std::function<std::unique_ptr<TileWorker>()>& makeWorker)
{
    Shape tiles = task.kernel.extents;
    tiles[tiling.axis] = ceilDiv(tiles[tiling.axis], tiling.size);
    const AxisCounter groups(tiles, [&](std::size_t axis) { return task.axes[axis] == Axis::Kept; });
    const AxisCounter steps(tiles, [&](std::size_t axis) { return task.axes[axis] == Axis::Averaged; });
    const Shape cellStrides = cellStridesOf(task);
    const Index cells = task.count(Axis::Kept);
    const Index entries = task.channels() * task.entries();

    const Index affordable = std::max<Index>(job.memory / 8 / (8 * cells * entries), 1);
    const Index perItem = std::max({ceilDiv(steps.count(), std::min(ceilDiv(fewestItems, groups.count()), affordable)),
                                    leastPointsPerItem / (task.count(Axis::Transformed) * tiling.size),
                                    cellStrides[tiling.axis] > 0 ? leastTilesPerFlush : 1});
    std::vector<PowerSums> splits(ceilDiv(steps.count(), perItem));
    for (PowerSums& split : splits)
        split = {std::vector<double>(cells * entries), std::vector<double>(cells * PowerSums::TotalCount)};

    const auto startOf = [&](Index group, Index step) {
        Shape index(tiles.size());
        groups.set(index, group + step / steps.count());
        steps.set(index, step);
        index[tiling.axis] *= tiling.size;
        return index;
    };
    forEachItem(groups.count() * std::ssize(splits), job, makeWorker, [&](const auto& worker, Index item) {
        const auto [group, split] = std::div(item, std::ssize(splits));
        TileSums out{&splits[split], 0, cellStrides[tiling.axis], entries};
        Shape next = startOf(group, split * perItem);
        for (Index step = split * perItem; step < std::min(steps.count(), (split + 1) * perItem); ++step) {
            const Shape index = std::exchange(next, startOf(group, step + 1));
            out.firstCell = offsetOf(index, cellStrides);
            worker->add(index, std::min(tiling.size, task.kernel.extents[tiling.axis] - index[tiling.axis]), next, out);
        }
        worker->flush(out);
    });
    for (const PowerSums& split : std::span(splits).subspan(1))
        for (const auto part : {&PowerSums::power, &PowerSums::totals})
            std::ranges::transform(splits[0].*part, split.*part, (splits[0].*part).begin(), std::plus{});
    return std::move(splits[0]);
}

RowPlan signalPlan(const PowerTask& task, std::size_t axis)
{
    const std::vector<ValueId>& outputs = task.kernel.program->outputs;
    const std::vector<bool> varies = task.kernel.variesAlong(axis);
    std::vector<RowPlan::Form> forms;
    for (const ValueId output : outputs)
        forms.push_back(varies[output] || forms.size() + 1 == outputs.size() ? RowPlan::Form::AnyKind
                                                                             : RowPlan::Form::Doubles);
    return {task.kernel, axis, forms};
}

} // namespace halocline
