#include "compute/analysis/study.h"
#include "compute/field/dates.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/slicing.h"

#include <algorithm>

namespace halocline {
namespace {

struct Threshold {
    std::string column;
    double limit = 0;

    [[nodiscard]] bool passes(double value) const
    {
        return column.empty() || (column == "F" ? value > limit : value < limit);
    }
};

Threshold thresholdOf(const FigureSettings& settings)
{
    const std::string typed = setting(settings, "threshold");
    if (typed.empty() || typed == "none")
        return {};
    const Names sides = split(typed, "<>=");
    const auto limit = parseNumber(sides.back());
    if (!limit || !contains({"F", "p", "q", "p_fwe"}, sides[0])
        || typed.find(sides[0] == "F" ? '<' : '>') != std::string::npos)
        throw UsageError("--threshold {} is not understood. Write F>5, p<0.001, q<0.05 or p_fwe<0.05.", typed);
    return {sides[0], *limit};
}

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

Column shownMap(const Result& result, const Threshold& threshold)
{
    Column map = result.column("F");
    map.axes = displayAxes(result);
    if (threshold.column == "p_fwe" && std::ranges::count(result.columns, "p_fwe", &Column::name) == 0)
        throw UsageError("A family-wise threshold needs permutations.");
    const Values& tested = result.column(threshold.column.empty() ? "F" : threshold.column).values;
    std::ranges::transform(map.values, tested, map.values.begin(),
                           [&](double f, double value) { return threshold.passes(value) ? f : gap; });
    return map;
}

std::pair<double, double> limitsOf(const Values& values)
{
    Values finite = values;
    std::erase_if(finite, [](double value) { return !std::isfinite(value); });
    return finite.empty() ? std::pair(0.0, 1.0) : std::pair(std::ranges::min(finite), std::ranges::max(finite));
}

} // namespace

Column thresholdedMap(const Result& result, const FigureSettings& settings)
{
    return shownMap(result, thresholdOf(settings));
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
    const Threshold threshold = thresholdOf(settings);
    Column map = shownMap(result, threshold);
    map.statistic.clear();
    if (longAxes(map).size() < 2)
        return profileFigure({.columns = {map}}, settings);
    Column underlay = result.columns.back();
    underlay.axes = map.axes;
    const Shape cursor = cursorOf(result, settings);
    const Index here = offsetOf(cursor, denseStrides(map.shape()));
    const auto df1 = limitsOf(result.column("df1").values);
    const auto df2 = limitsOf(result.column("df2").values);
    const std::string name
        = df1.first == df1.second && df2.first == df2.second ? fmt::format("F({:g}, {:g})", df1.first, df2.first) : "F";

    Figure figure;
    for (const auto [x, y] : viewsOf(map)) {
        FigurePanel panel{.x = figureAxis(map.axes[x]),
                          .y = figureAxis(map.axes[y]),
                          .map = mapOf(map, cursor, x, y),
                          .cursor = {{map.axes[x].values[cursor[x]], map.axes[y].values[cursor[y]]}}};
        panel.map->underlay = mapOf(underlay, cursor, x, y).values;
        panel.map->scale
            = {threshold.column.empty() ? name : fmt::format("{}, where {}", name, setting(settings, "threshold"))};
        panel.map->limits = limitsOf(map.values);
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

} // namespace halocline
