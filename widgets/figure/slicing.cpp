#include "widgets/figure/slicing.h"

#include "compute/core/error.h"
#include "compute/field/dates.h"
#include "compute/field/units.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace halocline {
namespace {

Label labelAt(const Dimension& axis, Index index)
{
    const bool isLevel = axis.role == Role::Z && axis.name == "z" && axis.hasCoordinates();
    const std::string name = isLevel ? lowerCase(figureAxis(axis).name) : axis.name;
    return placeOn(axis, index, axis.role == Role::Time ? "t" : name);
}

/// The box through `index` that spans some axes.
Box boxThrough(const Variable& variable, const Shape& index, std::initializer_list<std::size_t> spanned)
{
    Box box;
    for (const Index i : index)
        box.push_back({i, i + 1});
    for (const std::size_t axis : spanned)
        box[axis] = {0, variable.dims[axis].size};
    return box;
}

/// What the coordinate is, where the file tells; and else its key.
std::string titleOfAxis(const Dimension& axis)
{
    const std::string name = axis.caption.empty() ? axis.name : axis.caption;
    if (!axis.hasCoordinates())
        return axis.caption.empty() ? typeset(name) + " index" : name;
    if (axis.metric != Metric::Linear)
        return axis.metric == Metric::Longitude ? "Longitude" : "Latitude";
    if (axis.role == Role::Z && name == "z" && Units(axis.units).inPascals())
        return "Pressure";
    if (axis.role == Role::Z && name == "z" && axis.downward && Units(axis.units).inMetres())
        return "Depth";
    if (contains({"time", "height", "depth", "pressure", "distance"}, name))
        return static_cast<char>(std::toupper(name[0])) + name.substr(1);
    return typeset(name);
}

std::vector<double> edgesOf(const Dimension& axis, const std::vector<Index>& order)
{
    Dimension sorted{.size = std::ssize(order)};
    for (const Index i : order)
        sorted.nodes.push_back(axis.node(i));
    return order.size() > 1 ? sorted.interior().edges : std::vector{sorted.node(0) - 0.5, sorted.node(0) + 0.5};
}

} // namespace

std::vector<Index> Slicer::picks(const Dimension& axis, Index most) const
{
    std::vector<Index> indices;
    if (m_chosen.contains(axis.name)) {
        for (const double wanted : m_chosen.at(axis.name))
            indices.push_back(std::ranges::min(std::views::iota(Index{0}, axis.size), {},
                                               [&](Index i) { return axis.distance(i, wanted); }));
        indices.erase(most == 1 ? indices.begin() + 1 : std::ranges::unique(indices).begin(), indices.end());
        return indices;
    }
    if (axis.listed && most > 1)
        return indicesIn({0, axis.size});
    // Times run up to the last; other axes keep clear of their walls.
    const Index count = std::min(most, axis.size);
    for (Index i = 0; i < count; ++i)
        indices.push_back(axis.role == Role::Time ? (i + 1) * axis.size / count - 1
                                                  : (2 * i + 1) * axis.size / (2 * count));
    if (axis.role == Role::Z && (axis.node(axis.size - 1) > axis.node(0)) != axis.downward)
        std::ranges::reverse(indices);
    return indices;
}

std::vector<Cut> Slicer::cuts(const Variable& variable, const std::vector<std::size_t>& drawn, Index most,
                              std::string& common) const
{
    std::vector<std::size_t> others = longAxes(variable);
    std::erase_if(others, [&](std::size_t axis) { return std::ranges::count(drawn, axis) > 0; });
    // The curves differ along the axis with the most chosen coordinates, or else the fastest.
    std::ranges::stable_sort(others, {}, [&](std::size_t axis) {
        return m_chosen.contains(variable.dims[axis].name) ? m_chosen.at(variable.dims[axis].name).size()
               : variable.dims[axis].listed                ? 2
                                                           : 1;
    });
    Cut base{.index = Shape(variable.dims.size())};
    Labels shared;
    for (const std::size_t axis : others) {
        const std::vector<Index> indices = picks(variable.dims[axis], axis == others.back() ? most : 1);
        base.index[axis] = indices[0];
        if (indices.size() == 1) {
            shared.push_back(labelAt(variable.dims[axis], indices[0]));
            continue;
        }
        std::vector<Cut> several(indices.size(), base);
        for (std::size_t i = 0; i < indices.size(); ++i) {
            several[i].index[axis] = indices[i];
            several[i].label = labelAt(variable.dims[axis], indices[i]);
        }
        common = joinLabels(shared).typeset;
        return several;
    }
    common = joinLabels(shared).typeset;
    return {base};
}

std::vector<std::size_t> longAxes(const Variable& variable)
{
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < variable.dims.size(); ++axis)
        if (variable.dims[axis].size > 1)
            axes.push_back(axis);
    return axes;
}

Dimension withoutJump(Dimension axis)
{
    if (axis.metric != Metric::Longitude || axis.listed)
        return axis;
    for (std::size_t i = 1; i < axis.nodes.size(); ++i)
        if (const double turns = std::round((axis.nodes[i - 1] - axis.nodes[i]) / 360); std::isfinite(turns))
            axis.nodes[i] += 360 * turns;
    return axis;
}

Shape drawingOrder(const Dimension& stored)
{
    const Dimension axis = withoutJump(stored);
    Shape order;
    for (Index i = 0; i < axis.size; ++i)
        if (std::isfinite(axis.node(i)))
            order.push_back(i);
    if (order.empty())
        throw Error("Every coordinate of {} is missing, so a map has no place for it.", axis.name);
    const auto nodeOf = [&](Index i) { return axis.node(i); };
    if (!std::ranges::is_sorted(order, {}, nodeOf))
        std::ranges::stable_sort(order, {}, nodeOf);
    return order;
}

bool hasOneScale(const Dimension& a, const Dimension& b)
{
    const auto length = [](const Dimension& axis) { return std::abs(axis.node(axis.size - 1) - axis.node(0)); };
    return a.nodeUnits() == b.nodeUnits() && std::max(length(a), length(b)) < 6 * std::min(length(a), length(b));
}

std::vector<double> lineOf(const Variable& variable, const Shape& index, std::size_t along)
{
    return variable.source->readDoubles(boxThrough(variable, index, {along}));
}

Values someOfMap(const Variable& variable, Shape index, std::size_t x, std::size_t y, const Shape& cells)
{
    const std::vector<Index> columns = drawingOrder(variable.dims[x]);
    const std::vector<Index> rows = drawingOrder(variable.dims[y]);
    Values values;
    for (const Index cell : cells) {
        index[y] = rows[cell / std::ssize(columns)];
        index[x] = columns[cell % std::ssize(columns)];
        values.push_back(variable.source->readDoubles(boxThrough(variable, index, {}))[0]);
    }
    return values;
}

HeatMap mapOf(const Variable& variable, const Shape& index, std::size_t x, std::size_t y)
{
    for (const Dimension* axis : {&variable.dims[x], &variable.dims[y]})
        if (axis->listed)
            throw UsageError("A map would fill in between the listed points of {}. Select a range, or draw curves.",
                             axis->name);
    const std::vector<Index> columns = drawingOrder(variable.dims[x]);
    const std::vector<Index> rows = x == y ? Shape{0} : drawingOrder(variable.dims[y]);
    HeatMap map{.xEdges = edgesOf(withoutJump(variable.dims[x]), columns),
                .yEdges = edgesOf(withoutJump(variable.dims[y]), rows),
                .scale = {typeset(variable.name), variable.units}};
    const Box box = boxThrough(variable, index, {x, y});
    Values plane = variable.source->readDoubles(box);
    const Shape strides = denseStrides(shapeOf(box));
    if (y <= x && std::ssize(plane) == std::ssize(rows) * std::ssize(columns) && std::ranges::is_sorted(columns)
        && std::ranges::is_sorted(rows)) {
        map.values = std::move(plane);
        return map;
    }
    map.values.resize(rows.size() * columns.size());
    for (auto next = map.values.begin(); const Index row : rows)
        for (const Index i : columns)
            *next++ = plane[row * strides[y] + i * strides[x]];
    return map;
}

FigureAxis figureAxis(const Dimension& axis)
{
    FigureAxis result{.name = titleOfAxis(axis),
                      .units = axis.nodeUnits(),
                      .inverted = axis.downward,
                      .tight = true,
                      .calendar = axis.calendar,
                      .metric = axis.hasCoordinates() ? axis.metric : Metric::Linear};
    // Points at the ends need a margin.
    if (axis.listed) {
        const auto [low, high] = std::ranges::minmax(axis.nodes);
        result.covers = {std::lerp(low, high, -0.05), std::lerp(low, high, 1.05)};
    }
    // Times that cannot be read as dates stay numbers.
    if (intervalUnits(axis.nodeUnits()) != axis.nodeUnits() && !TimeUnits::parse(axis.nodeUnits(), axis.calendar)) {
        result.name += " in " + axis.nodeUnits();
        result.units.clear();
    }
    return result;
}

std::string typeset(std::string quantity)
{
    boost::replace_all(quantity, "'", "′");
    return quantity;
}

bool wantsMap(const FigureOptions& options, bool usual)
{
    return *options.view == View::Map || (usual && *options.view != View::Curves);
}

} // namespace halocline
