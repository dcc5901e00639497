#include "compute/analysis/linear_model/peak_tables.h"

#include "compute/statistics/distributions.h"

#include <algorithm>
#include <ranges>

namespace halocline {
namespace {

constexpr std::size_t mostPeaks = 100;

/// A coordinate, or a statistic.
struct PeakColumn {
    std::function<double(Index row)> value;
    Statistic statistic = Statistic::Value;
    std::string name = nameOf(statistic);
};

struct Strengths {
    std::span<const double> values;
    const std::vector<Dimension>& dims;
    Shape strides = denseStrides(shapeOf(dims));

    [[nodiscard]] Index indexAlong(std::size_t axis, Index voxel) const
    {
        return voxel / strides[axis] % dims[axis].size;
    }

    /// Of a plateau, the first voxel.
    [[nodiscard]] bool beatsNeighbours(Index voxel, std::size_t axis = 0, Index offset = 0) const
    {
        if (axis == dims.size())
            return !(values[voxel + offset] > values[voxel] || (offset < 0 && values[voxel + offset] == values[voxel]));
        const Index index = indexAlong(axis, voxel);
        const Index reach = dims[axis].listed ? 0 : 1;
        for (Index other = std::max<Index>(index - reach, 0); other <= std::min(index + reach, dims[axis].size - 1);
             ++other)
            if (!beatsNeighbours(voxel, axis + 1, offset + (other - index) * strides[axis]))
                return false;
        return true;
    }

    /// The strongest first.
    [[nodiscard]] Shape peaks() const
    {
        Shape found;
        const auto strengthOf = [&](Index peak) { return values[peak]; };
        // Once the list is full, nearly every voxel is too weak to need a look at its neighbours.
        double weakest = -1;
        for (Index voxel = 0; voxel < std::ssize(values); ++voxel) {
            if (!(values[voxel] > weakest) || !beatsNeighbours(voxel))
                continue;
            found.insert(std::ranges::upper_bound(found, values[voxel], std::greater{}, strengthOf), voxel);
            found.resize(std::min(found.size(), mostPeaks));
            if (found.size() == mostPeaks)
                weakest = values[found.back()];
        }
        return found;
    }
};

Dataset tableOf(const std::string& heading, Index rows, Names labels, const std::vector<PeakColumn>& columns)
{
    const Dimension axis{.name = heading, .size = rows, .firstNumber = 1, .labels = std::move(labels)};
    Dataset table;
    for (const PeakColumn& column : columns) {
        Values values(rows);
        std::ranges::transform(indicesIn({0, rows}), values.begin(), column.value);
        table.variables.emplace_back(variableOf(column.name, {axis}, std::move(values))).statistic = column.statistic;
    }
    return table;
}

} // namespace

Dataset localPeaks(const Dataset& map)
{
    const Variable& logP = map.at(Statistic::LogP);
    RunReader reader(*logP.source);
    const Strengths strengths{reader.readAll(), logP.dims};
    const Shape peaks = strengths.peaks();
    std::vector<Box> places(peaks.size());
    for (std::size_t row = 0; row < peaks.size(); ++row)
        for (std::size_t axis = 0; axis < logP.dims.size(); ++axis)
            places[row].push_back({strengths.indexAlong(axis, peaks[row]), strengths.indexAlong(axis, peaks[row]) + 1});

    std::vector<PeakColumn> columns;
    for (std::size_t axis = logP.dims.size(); axis-- > 0;)
        columns.push_back({.value = [&, axis](Index row) { return logP.dims[axis].node(places[row][axis].begin); },
                           .name = logP.dims[axis].key()});
    for (const Variable& variable : map.variables)
        if (!variable.auxiliary)
            columns.push_back(
                {[&](Index row) { return RunReader(*variable.source).read(places[row])[0]; }, variable.statistic});
    return tableOf("peak", std::ssize(peaks), {}, columns);
}

Dataset groupingPeaks(const std::vector<GroupingPeak>& peaks, const GroupedSamples& samples, const VoxelStream& stream,
                      const std::vector<Dimension>& axes)
{
    Names labels;
    for (Index index = 0; index < samples.groupings(); ++index)
        labels.push_back(samples.groupingName(index));
    std::vector<PeakColumn> columns;
    for (const Dimension& axis : std::views::reverse(axes)) {
        const auto coordinate = [&](Index row) {
            return peaks[row].strength < 0 ? gap : axis.node(stream.indexAlong(axis.key(), peaks[row].voxel));
        };
        columns.push_back({.value = coordinate, .name = axis.key()});
    }
    const auto add = [&](Statistic statistic, auto ofTest) {
        columns.push_back({[&peaks, ofTest](Index row) { return std::invoke(ofTest, peaks[row].test); }, statistic});
    };
    add(Statistic::F, &VoxelTest::f);
    add(Statistic::P, [](const VoxelTest& test) { return upperTail(test.f, test.df1, test.df2); });
    add(Statistic::Df1, &VoxelTest::df1);
    add(Statistic::Df2, &VoxelTest::df2);
    add(Statistic::Eta2, &VoxelTest::eta2);
    return tableOf("grouping", samples.groupings(), std::move(labels), columns);
}

} // namespace halocline
