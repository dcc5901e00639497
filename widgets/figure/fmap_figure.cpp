#include "compute/core/error.h"
#include "compute/field/dates.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/slicing.h"

#include <algorithm>

namespace halocline {
namespace {

/// The axes as they are drawn. Those of an oriented image become world axes, so that a head looks the same however
/// it is stored.
std::vector<Dimension> displayAxes(const Result& result)
{
    std::vector<Dimension> axes = result.variables[0].dims;
    if (!result.geometry || !result.geometry->isOriented())
        return axes;
    const ImageGeometry& geometry = *result.geometry;
    for (Dimension& axis : axes) {
        if (axis.role > Role::Z)
            continue;
        const auto own = static_cast<std::size_t>(axis.role);
        const std::size_t world = geometry.worldAxes()[own];
        axis.role = static_cast<Role>(world);
        axis.caption = nameOf(axis.role);
        axis.units = geometry.lengthUnits;
        Values places;
        for (Index i = 0; i < axis.size; ++i)
            places.push_back(geometry.affine[world][3]
                             + geometry.affine[world][own] * static_cast<double>(axis.first + i));
        axis.setNodes(std::move(places));
    }
    return axes;
}

/// Those that a slice can span: a listed axis has nothing between its points.
std::vector<std::size_t> sliceAxes(const Variable& map)
{
    std::vector<std::size_t> axes = longAxes(map);
    std::erase_if(axes, [&](std::size_t axis) { return map.dims[axis].listed; });
    return axes;
}

/// Pairs of axes, horizontal first: from the side, from the front, and from above.
std::vector<std::array<std::size_t, 2>> viewsOf(const Variable& map)
{
    std::vector<std::size_t> axes = sliceAxes(map);
    std::ranges::stable_sort(axes, {}, [&](std::size_t axis) { return map.dims[axis].role; });
    if (axes.size() < 3)
        return {{axes[0], axes[1]}};
    return {{axes[1], axes[2]}, {axes[0], axes[2]}, {axes[0], axes[1]}};
}

/// Such as "F(2, 27), where p<0.05".
std::string scaleName(const Result& result, const FigureOptions& options)
{
    const Extremes df1 = extremesOf(*result.at(Statistic::Df1).source);
    const Extremes df2 = extremesOf(*result.at(Statistic::Df2).source);
    const std::string name
        = df1.low == df1.high && df2.low == df2.high ? fmt::format("F({:g}, {:g})", df1.low, df2.low) : "F";
    return *options.threshold ? fmt::format("{}, where {}", name, options.threshold.text()) : name;
}

Index strongestVoxel(const ArraySource& strength)
{
    Index peak = 0;
    Index voxel = 0;
    double strongest = -1;
    RunReader reader(strength);
    for (const Box& run : runsOf(strength.shape(), usualRun)) {
        for (const double value : reader.read(run)) {
            if (value > strongest) {
                strongest = value;
                peak = voxel;
            }
            ++voxel;
        }
    }
    return peak;
}

std::pair<double, double> finiteLimits(const Variable& map)
{
    const Extremes found = extremesOf(*map.source, Infinities::LeaveOut);
    return found.count > 0 ? std::pair(found.low, found.high) : std::pair(0.0, 1.0);
}

Figure slicesOf(const Result& result, const Variable& map, const FigureOptions& options)
{
    Variable underlay = result.at(result.find(Statistic::Underlay) ? Statistic::Underlay : Statistic::Mean);
    underlay.dims = map.dims;
    const Variable& f = result.at(Statistic::F);
    const Shape cursor = cursorOf(result, options);
    const std::string name = scaleName(result, options);
    const bool anyPasses = extremesOf(*map.source).count > 0;
    const auto limits = finiteLimits(anyPasses ? map : f);
    Figure figure{.title = anyPasses ? "" : "no voxel passes"};
    for (const auto [x, y] : viewsOf(map)) {
        FigurePanel panel{.x = figureAxis(map.dims[x]),
                          .y = figureAxis(map.dims[y]),
                          .map = mapOf(map, cursor, x, y),
                          .cursor = {{map.dims[x].node(cursor[x]), map.dims[y].node(cursor[y])}}};
        panel.map->underlay = mapOf(underlay, cursor, x, y).values;
        panel.map->scale = {name};
        panel.map->limits = limits;
        panel.map->hot = true;
        panel.equalScales = result.geometry.has_value();
        Names place;
        for (const std::size_t other : longAxes(map))
            if (other != x && other != y)
                place.push_back(fmt::format("{} = {}", figureAxis(map.dims[other]).name,
                                            map.dims[other].format(map.dims[other].node(cursor[other]))));
        panel.title
            = place.empty() ? fmt::format("F = {:.4g} at the cross", lineOf(f, cursor, x)[cursor[x]]) : join(place);
        if (result.geometry && result.geometry->isOriented() && map.dims[x].role <= Role::Y)
            std::tie(panel.leftMark, panel.rightMark)
                = map.dims[x].role == Role::X ? std::pair("L", "R") : std::pair("P", "A");
        figure.panels.push_back(std::move(panel));
    }
    return figure;
}

} // namespace

Variable thresholdedMap(const Result& result, const FigureOptions& options)
{
    Variable map = *options.threshold ? (*options.threshold)->passing(result) : result.at(Statistic::F);
    map.dims = displayAxes(result);
    return map;
}

Shape cursorOf(const Result& result, const FigureOptions& options)
{
    const Variable& strength = result.at(Statistic::LogP);
    const Index peak = strongestVoxel(*strength.source);
    const Slicer slicer(options);
    Shape cursor;
    for (const Index stride : denseStrides(strength.shape())) {
        const Dimension& axis = strength.dims[cursor.size()];
        cursor.push_back(slicer.chosen(axis).value_or(peak / stride % axis.size));
    }
    return cursor;
}

Shape cursorAfterClick(const Result& result, Shape cursor, std::size_t panel, double x, double y)
{
    const Variable map{.dims = displayAxes(result)};
    if (sliceAxes(map).size() < 2)
        return cursor;
    for (const std::size_t side : {0, 1}) {
        const std::size_t axis = viewsOf(map).at(panel)[side];
        const std::vector<double> values = map.dims[axis].allNodes();
        cursor[axis] = std::ranges::min_element(values, {},
                                                [at = side == 0 ? x : y](double value) { return std::abs(value - at); })
                       - values.begin();
    }
    return cursor;
}

Figure fmapFigure(const Result& result, const FigureOptions& options)
{
    Variable map = thresholdedMap(result, options);
    map.statistic = Statistic::Value;
    Figure figure
        = sliceAxes(map).size() < 2 ? profileFigure({.variables = {map}}, options) : slicesOf(result, map, options);
    if (const std::optional<Threshold>& threshold = *options.threshold)
        figure.notes = {threshold->summary(result)};
    return figure;
}

} // namespace halocline
