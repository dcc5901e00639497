#pragma once

#include "compute/cpu/samples/sample_ops.h"
#include "compute/device/fit_tasks.h"

namespace halocline {

/// The columns of voxels lie side by side in panels of this many.
constexpr Index columnsInPanel = panelWidth<double>;

inline fitting::Spaced columnAt(const VoxelColumns& columns, Index index)
{
    auto* const panels = static_cast<double*>(const_cast<void*>(columns.memory.get()));
    return {panels + index / columnsInPanel * columnsInPanel * columns.height() + index % columnsInPanel,
            columnsInPanel};
}

/// For each moving row, the samples outside which it is 0 in every shuffle. Under Welch's test, they are one group.
inline std::vector<Range> spansOfRows(const RefitTask& task)
{
    const Index samples = task.columns.samples;
    std::vector spans(task.movingCount(), Range{0, samples});
    for (Index group = 0, start = 0; group < task.columns.groups; start = spans[group++].end)
        spans[group]
            = {start, start + samples - std::ranges::count(task.movingRows.subspan(group * samples, samples), 0)};
    return spans;
}

} // namespace halocline
