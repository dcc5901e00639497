#include "compute/core/error.h"
#include "compute/core/option_values.h"
#include "compute/field/dates.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/slicing.h"
#include "widgets/figure/threshold.h"

#include <algorithm>

namespace halocline {
namespace {

/// The axes as they are drawn. Those of an oriented image become world axes, so that a head looks the same however
/// it is stored.
std::vector<ResultAxis> displayAxes(const Result& result)
{
    std::vector<ResultAxis> axes = result.columns[0].axes;
    if (!result.geometry || !result.geometry->isOriented())
        return axes;
    const ImageGeometry& geometry = *result.geometry;
    for (ResultAxis& axis : axes) {
        if (axis.role > Role::Z)
            continue;
        const auto own = static_cast<std::size_t>(axis.role);
        const std::size_t world = geometry.worldAxes()[own];
        axis.role = static_cast<Role>(world);
        axis.caption = nameOf(axis.role);
        axis.units = std::array{"mm", "m", "mm", "µm"}[geometry.units & 3];
        for (Index i = 0; i < axis.size(); ++i)
            axis.values[i]
                = geometry.affine[world][3] + geometry.affine[world][own] * static_cast<double>(axis.first + i);
    }
    return axes;
}

/// Pairs of axes, horizontal first: from the side, from the front, and from above.
std::vector<std::array<std::size_t, 2>> viewsOf(const Column& map)
{
    std::vector<std::size_t> axes = longAxes(map);
    std::ranges::stable_sort(axes, {}, [&](std::size_t axis) { return map.axes[axis].role; });
    if (axes.size() < 3)
        return {{axes[0], axes[1]}};
    return {{axes[1], axes[2]}, {axes[0], axes[2]}, {axes[0], axes[1]}};
}

std::pair<double, double> limitsOf(const Values& values)
{
    Values finite = values;
    std::erase_if(finite, [](double value) { return !std::isfinite(value); });
    return finite.empty() ? std::pair(0.0, 1.0) : std::pair(std::ranges::min(finite), std::ranges::max(finite));
}

Figure slicesOf(const Result& result, const Column& map, const FigureSettings& settings)
{
    Column underlay = result.columns.back();
    underlay.axes = map.axes;
    const Shape cursor = cursorOf(result, settings);
    const Index here = offsetOf(cursor, denseStrides(map.shape()));
    const auto df1 = limitsOf(result.column("df1").values);
    const auto df2 = limitsOf(result.column("df2").values);
    const std::string name
        = df1.first == df1.second && df2.first == df2.second ? fmt::format("F({:g}, {:g})", df1.first, df2.first) : "F";

    const bool anyPasses = std::ranges::any_of(map.values, [](double f) { return !std::isnan(f); });
    const auto limits = limitsOf(anyPasses ? map.values : result.column("F").values);
    Figure figure{.title = anyPasses ? "" : "no voxel passes"};
    for (const auto [x, y] : viewsOf(map)) {
        FigurePanel panel{.x = figureAxis(map.axes[x]),
                          .y = figureAxis(map.axes[y]),
                          .map = mapOf(map, cursor, x, y),
                          .cursor = {{map.axes[x].values[cursor[x]], map.axes[y].values[cursor[y]]}}};
        panel.map->underlay = mapOf(underlay, cursor, x, y).values;
        panel.map->scale = {!Threshold(result, settings).isSet()
                                ? name
                                : fmt::format("{}, where {}", name, setting(settings, "threshold"))};
        panel.map->limits = limits;
        panel.map->hot = true;
        panel.equalScales = result.geometry.has_value();
        Names place;
        for (const std::size_t other : longAxes(map))
            if (other != x && other != y)
                place.push_back(
                    fmt::format("{} = {}", figureAxis(map.axes[other]).name,
                                formatCoordinate(map.axes[other].values[cursor[other]], map.axes[other].units)));
        panel.title
            = place.empty() ? fmt::format("F = {:.4g} at the cross", result.columns[0].values[here]) : join(place);
        if (result.geometry && result.geometry->isOriented() && map.axes[x].role <= Role::Y)
            std::tie(panel.leftMark, panel.rightMark)
                = map.axes[x].role == Role::X ? std::pair("L", "R") : std::pair("P", "A");
        figure.panels.push_back(std::move(panel));
    }
    return figure;
}

} // namespace

Column thresholdedMap(const Result& result, const FigureSettings& settings)
{
    Column map = Threshold(result, settings).passing();
    map.axes = displayAxes(result);
    return map;
}

Shape cursorOf(const Result& result, const FigureSettings& settings)
{
    const Column& strength = result.column("logp");
    const auto peak
        = std::ranges::max_element(strength.values, {}, [](double value) { return std::isnan(value) ? -1 : value; })
          - strength.values.begin();
    const Slicer slicer(settings);
    Shape cursor;
    for (const Index stride : denseStrides(strength.shape())) {
        const ResultAxis& axis = strength.axes[cursor.size()];
        cursor.push_back(slicer.chosen(axis).value_or(peak / stride % axis.size()));
    }
    return cursor;
}

Shape cursorAfterClick(const Result& result, Shape cursor, std::size_t panel, double x, double y)
{
    const Column map{.axes = displayAxes(result)};
    if (longAxes(map).size() < 2)
        return cursor;
    for (const std::size_t side : {0, 1}) {
        const std::size_t axis = viewsOf(map).at(panel)[side];
        const std::vector<double>& values = map.axes[axis].values;
        cursor[axis] = std::ranges::min_element(values, {},
                                                [at = side == 0 ? x : y](double value) { return std::abs(value - at); })
                       - values.begin();
    }
    return cursor;
}

Figure fmapFigure(const Result& result, const FigureSettings& settings)
{
    Column map = thresholdedMap(result, settings);
    map.statistic.clear();
    Figure figure
        = longAxes(map).size() < 2 ? profileFigure({.columns = {map}}, settings) : slicesOf(result, map, settings);
    if (const Threshold threshold(result, settings); threshold.isSet())
        figure.notes = {threshold.summary()};
    return figure;
}

} // namespace halocline
