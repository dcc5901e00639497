#include "widgets/figure/slicing.h"

#include "compute/core/error.h"
#include "compute/core/option_values.h"
#include "compute/field/dates.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace halocline {
namespace {

std::string labelAt(const ResultAxis& axis, Index index)
{
    return fmt::format("{} = {}", axis.role == Role::Time ? "t" : axis.name,
                       formatCoordinate(axis.values[index], axis.units));
}

std::vector<Index> ascendingOrder(const ResultAxis& axis)
{
    std::vector<Index> order;
    for (Index i = 0; i < axis.size(); ++i)
        if (std::isfinite(axis.values[i]))
            order.push_back(i);
    std::ranges::stable_sort(order, {}, [&](Index i) { return axis.values[i]; });
    return order;
}

std::vector<double> edgesOf(const ResultAxis& axis, const std::vector<Index>& order)
{
    Dimension sorted{.size = std::ssize(order)};
    for (const Index i : order)
        sorted.nodes.push_back(axis.values[i]);
    return order.size() > 1 ? sorted.interior().edges : std::vector{sorted.node(0) - 0.5, sorted.node(0) + 0.5};
}

} // namespace

Slicer::Slicer(const FigureSettings& settings)
{
    std::string axis;
    for (const std::string& word : split(setting(settings, "at"), ",; ")) {
        const Names sides = split(word, "=");
        axis = sides.size() == 2 ? (sides[0] == "t" ? "time" : sides[0]) : axis;
        const auto value = parseNumber(sides.back().substr(sides.back().starts_with('@') ? 1 : 0));
        if (!word.empty() && (axis.empty() || !value))
            throw UsageError("--at {} is not understood. Write an axis and its coordinates, such as z=-8,-30.",
                             setting(settings, "at"));
        if (value)
            m_chosen[axis].push_back(*value);
    }
}

std::vector<Index> Slicer::picks(const ResultAxis& axis, Index most) const
{
    std::vector<Index> indices;
    if (m_chosen.contains(axis.name)) {
        for (const double wanted : m_chosen.at(axis.name))
            indices.push_back(std::ranges::min(std::views::iota(Index{0}, axis.size()), {},
                                               [&](Index i) { return std::abs(axis.values[i] - wanted); }));
        indices.erase(most == 1 ? indices.begin() + 1 : std::ranges::unique(indices).begin(), indices.end());
        return indices;
    }
    if (axis.listed && most > 1)
        return combinedOffsets({Walk(axis.size(), 0, 1)});
    // Times run up to the last; other axes keep clear of their walls.
    const Index count = std::min(most, axis.size());
    for (Index i = 0; i < count; ++i)
        indices.push_back(axis.role == Role::Time ? (i + 1) * axis.size() / count - 1
                                                  : (2 * i + 1) * axis.size() / (2 * count));
    if (axis.role == Role::Z && (axis.values.back() > axis.values.front()) != axis.downward)
        std::ranges::reverse(indices);
    return indices;
}

std::vector<Cut> Slicer::cuts(const Column& column, const std::vector<std::size_t>& drawn, Index most,
                              std::string& common) const
{
    std::vector<std::size_t> others = longAxes(column);
    std::erase_if(others, [&](std::size_t axis) { return std::ranges::count(drawn, axis) > 0; });
    // The curves differ along the axis with the most chosen coordinates, or else the fastest.
    std::ranges::stable_sort(others, {}, [&](std::size_t axis) {
        return m_chosen.contains(column.axes[axis].name) ? m_chosen.at(column.axes[axis].name).size()
               : column.axes[axis].listed                ? 2
                                                         : 1;
    });
    Cut base{Shape(column.axes.size()), ""};
    Names shared;
    for (const std::size_t axis : others) {
        const std::vector<Index> indices = picks(column.axes[axis], axis == others.back() ? most : 1);
        base.index[axis] = indices[0];
        if (indices.size() == 1) {
            shared.push_back(labelAt(column.axes[axis], indices[0]));
            continue;
        }
        std::vector<Cut> several(indices.size(), base);
        for (std::size_t i = 0; i < indices.size(); ++i) {
            several[i].index[axis] = indices[i];
            several[i].label = labelAt(column.axes[axis], indices[i]);
        }
        common = join(shared);
        return several;
    }
    common = join(shared);
    return {base};
}

std::vector<std::size_t> longAxes(const Column& column)
{
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < column.axes.size(); ++axis)
        if (column.axes[axis].size() > 1)
            axes.push_back(axis);
    return axes;
}

std::vector<double> lineOf(const Column& column, Shape index, std::size_t along)
{
    const Shape strides = denseStrides(column.shape());
    std::vector<double> line;
    for (index[along] = 0; index[along] < column.axes[along].size(); ++index[along])
        line.push_back(column.values[offsetOf(index, strides)]);
    return line;
}

HeatMap mapOf(const Column& column, Shape index, std::size_t x, std::size_t y)
{
    for (const ResultAxis* axis : {&column.axes[x], &column.axes[y]})
        if (axis->listed)
            throw UsageError("A map would fill in between the listed points of {}. Select a range, or draw curves.",
                             axis->name);
    const std::vector<Index> columns = ascendingOrder(column.axes[x]);
    const std::vector<Index> rows = ascendingOrder(column.axes[y]);
    HeatMap map{.xEdges = edgesOf(column.axes[x], columns),
                .yEdges = edgesOf(column.axes[y], rows),
                .scale = {typeset(column.name), column.units}};
    for (const Index row : rows) {
        index[y] = row;
        const std::vector<double> line = lineOf(column, index, x);
        for (const Index i : columns)
            map.values.push_back(line[i]);
    }
    return map;
}

FigureAxis figureAxis(const ResultAxis& axis)
{
    FigureAxis result{.name = axis.caption.empty() ? typeset(axis.name) + (axis.hasCoordinates ? "" : " index")
                                                   : axis.caption,
                      .units = axis.units,
                      .inverted = axis.downward,
                      .tight = true};
    // Points at the ends need a margin.
    if (const auto [low, high] = std::ranges::minmax_element(axis.values); axis.listed)
        result.covers = {std::lerp(*low, *high, -0.05), std::lerp(*low, *high, 1.05)};
    // Dates of another calendar stay numbers.
    if (intervalUnits(axis.units) != axis.units && !TimeUnits::parse(axis.units)) {
        result.name += " in " + axis.units;
        result.units.clear();
    }
    return result;
}

std::string typeset(std::string quantity)
{
    boost::replace_all(quantity, "'", "′");
    return quantity;
}

bool wantsMap(const FigureSettings& settings, bool usual)
{
    const std::string view = oneOf("view", setting(settings, "view"), {"auto", "curves", "map", "separate"});
    return view == "auto" || view == "separate" ? usual : view == "map";
}

} // namespace halocline
