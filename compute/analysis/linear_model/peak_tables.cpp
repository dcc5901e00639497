#include "compute/analysis/linear_model/peak_tables.h"

#include "compute/statistics/distributions.h"

#include <algorithm>
#include <ranges>

namespace halocline {
namespace {

constexpr std::size_t mostPeaks = 100;

/// Of a plateau, the first voxel.
bool beatsNeighbours(const Values& strength, const Shape& shape, const Shape& strides, Index voxel,
                     std::size_t axis = 0, Index offset = 0)
{
    if (axis == shape.size())
        return !(strength[voxel + offset] > strength[voxel]
                 || (offset < 0 && strength[voxel + offset] == strength[voxel]));
    const Index index = voxel / strides[axis] % shape[axis];
    for (Index step = index > 0 ? -1 : 0; step <= (index + 1 < shape[axis] ? 1 : 0); ++step)
        if (!beatsNeighbours(strength, shape, strides, voxel, axis + 1, offset + step * strides[axis]))
            return false;
    return true;
}

Result tableOf(const std::string& heading, Index rows, Names labels,
               const std::vector<std::pair<std::string, std::function<double(Index)>>>& columns)
{
    ResultAxis axis{.name = heading, .labels = std::move(labels)};
    for (Index row = 0; row < rows; ++row)
        axis.values.push_back(static_cast<double>(row + 1));
    Result table;
    for (const auto& [name, value] : columns) {
        table.columns.push_back({.name = name, .axes = {axis}});
        for (Index row = 0; row < rows; ++row)
            table.columns.back().values.push_back(value(row));
    }
    return table;
}

} // namespace

Result localPeaks(const Result& map)
{
    const Column& strength = map.column("logp");
    const Shape shape = strength.shape();
    const Shape strides = denseStrides(shape);
    std::vector<Index> peaks;
    // Once the list is full, nearly every voxel is too weak to need a look at its neighbours.
    double weakest = -1;
    for (Index voxel = 0; voxel < std::ssize(strength.values); ++voxel) {
        if (!(strength.values[voxel] > weakest) || !beatsNeighbours(strength.values, shape, strides, voxel))
            continue;
        const auto strengthOf = [&](Index peak) { return strength.values[peak]; };
        peaks.insert(std::ranges::upper_bound(peaks, strengthOf(voxel), std::greater{}, strengthOf), voxel);
        peaks.resize(std::min(peaks.size(), mostPeaks));
        weakest = peaks.size() == mostPeaks ? strengthOf(peaks.back()) : weakest;
    }

    std::vector<std::pair<std::string, std::function<double(Index)>>> columns;
    for (std::size_t axis = shape.size(); axis-- > 0;)
        columns.emplace_back(strength.axes[axis].name, [&, axis](Index row) {
            return strength.axes[axis].values[peaks[row] / strides[axis] % shape[axis]];
        });
    for (const Column& column : map.columns)
        if (!column.hidden)
            columns.emplace_back(column.name, [&](Index row) { return column.values[peaks[row]]; });
    return tableOf("peak", std::ssize(peaks), {}, columns);
}

Result groupingPeaks(const std::vector<GroupingPeak>& peaks, const GroupedSamples& samples, const VoxelStream& stream,
                     const std::vector<ResultAxis>& axes)
{
    Names labels;
    for (Index index = 0; index < samples.groupings(); ++index)
        labels.push_back(samples.groupingName(index));
    std::vector<std::pair<std::string, std::function<double(Index)>>> columns;
    for (const ResultAxis& axis : std::views::reverse(axes))
        columns.emplace_back(axis.name, [&](Index row) {
            return peaks[row].strength < 0 ? gap : axis.values[stream.indexAlong(axis.name, peaks[row].voxel)];
        });
    columns.emplace_back("F", [&](Index row) { return peaks[row].test.f; });
    columns.emplace_back(
        "p", [&](Index row) { return upperTail(peaks[row].test.f, peaks[row].test.df1, peaks[row].test.df2); });
    for (const auto& [name, member] :
         {std::pair{"df1", &VoxelTest::df1}, {"df2", &VoxelTest::df2}, {"eta2", &VoxelTest::eta2}})
        columns.emplace_back(name, [&, member](Index row) { return peaks[row].test.*member; });
    return tableOf("grouping", samples.groupings(), std::move(labels), columns);
}

} // namespace halocline
