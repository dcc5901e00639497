#include "widgets/figure/field_figure.h"

#include "compute/field/dates.h"
#include "widgets/figure/colour_scale.h"
#include "widgets/figure/slicing.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

enum Axis { Z, Y, X };

/// From an even sample of the interior, so that rubbish in a halo does not decide the colours.
std::pair<double, double> automaticLimits(const Result& result, bool log)
{
    constexpr Index mostSamples = 40000;
    const Variable& field = result.variables[0];
    const Shape strides = denseStrides(field.shape());
    Shape inner;
    for (const DrawnAxis& axis : result.report.drawn)
        inner.push_back(axis.interior.size());
    // A step with no factor in common with the plane visits every row and column alike.
    Index step = ceilDiv(product(inner), mostSamples);
    while (std::gcd(step, inner[Y] * inner[X]) > 1)
        ++step;
    RunReader reader(*field.source);
    const std::span values = reader.readAll();
    std::vector<double> sample;
    for (Index point = 0; point < product(inner); point += step) {
        Index offset = 0;
        for (Index rest = point; const Axis axis : {X, Y, Z})
            offset += (result.report.drawn[axis].interior.begin + std::exchange(rest, rest / inner[axis]) % inner[axis])
                      * strides[axis];
        sample.push_back(values[offset]);
    }
    return robustLimits(std::move(sample), log);
}

std::string placeOf(const Variable& field, const Shape& cursor, std::initializer_list<int> axes)
{
    Names places;
    for (const int axis : axes)
        if (const Dimension& along = field.dims[axis]; along.size > 1)
            places.push_back(fmt::format("{} = {}", along.name, along.format(along.node(cursor[axis]))));
    return join(places);
}

FigurePanel slicePanel(const Result& result, const Shape& cursor, int x, int y)
{
    const Variable& field = result.variables[0];
    const DrawnAxis& across = result.report.drawn[x];
    const DrawnAxis& up = result.report.drawn[y];
    FigurePanel panel{.title = placeOf(field, cursor, {3 - x - y}),
                      .x = figureAxis(field.dims[x]),
                      .y = figureAxis(field.dims[y]),
                      .map = mapOf(field, cursor, x, y),
                      .cursor = {{field.dims[x].node(cursor[x]), field.dims[y].node(cursor[y])}},
                      .selectable = true};
    panel.map->xEdges = across.edges;
    panel.map->yEdges = up.edges;
    const auto rectangleOf = [&](Range DrawnAxis::* part) {
        return Rectangle{across.edges[(across.*part).begin], across.edges[(across.*part).end],
                         up.edges[(up.*part).begin], up.edges[(up.*part).end]};
    };
    panel.interior = rectangleOf(&DrawnAxis::interior);
    if (across.selected != across.interior || up.selected != up.interior)
        panel.selection = rectangleOf(&DrawnAxis::selected);
    return panel;
}

/// Without the halo. It runs upward if it is a column.
FigurePanel columnPanel(const Result& result, const Shape& cursor, int along)
{
    const Variable& field = result.variables[0];
    const DrawnAxis& drawn = result.report.drawn[along];
    const auto inner = [&](const std::vector<double>& all) {
        return std::vector(all.begin() + drawn.interior.begin, all.begin() + drawn.interior.end);
    };
    FigurePanel panel{
        .title = along == Z ? "Column" : "",
        .x = figureAxis(field.dims[along]),
        .y = {typeset(field.name), field.units},
        .curves
        = {{.x = inner(field.dims[along].nodes), .y = inner(lineOf(field, cursor, along)), .vertical = along == Z}}};
    panel.x.covers = {drawn.edges.front(), drawn.edges.back()};
    if (along == Z) {
        std::swap(panel.x, panel.y);
        std::swap(panel.curves[0].x, panel.curves[0].y);
    }
    return panel;
}

} // namespace

Shape fieldCursor(const Result& result, const FigureOptions& options)
{
    const Slicer slicer(options);
    Shape cursor;
    for (const Dimension& axis : result.variables[0].dims) {
        const Range inner = result.report.drawn[cursor.size()].interior;
        cursor.push_back(slicer.chosen(axis).value_or((inner.begin + inner.end) / 2));
    }
    return cursor;
}

std::vector<std::array<int, 2>> fieldPanelAxes(const Result& result)
{
    const auto isLong = [&](int axis) { return axis < 0 || result.variables[0].dims[axis].size > 1; };
    std::vector<std::array<int, 2>> panels{{X, Y}, {X, Z}, {Y, Z}, {-1, Z}};
    std::erase_if(panels, [&](const auto& axes) { return !isLong(axes[0]) || !isLong(axes[1]); });
    if (panels.empty())
        panels.push_back({isLong(X) ? X : Y, -1});
    return panels;
}

Figure fieldFigure(const Result& result, const FigureOptions& options)
{
    const Shape cursor = fieldCursor(result, options);
    const bool log = options.log;
    const auto limits = automaticLimits(result, log);
    Figure figure{.columns = 2};
    for (const auto [x, y] : fieldPanelAxes(result)) {
        FigurePanel& panel = figure.panels.emplace_back(x < 0 || y < 0 ? columnPanel(result, cursor, std::max(x, y))
                                                                       : slicePanel(result, cursor, x, y));
        if (panel.map) {
            panel.map->limits = limits;
            panel.map->scale.log = log;
        }
    }
    return figure;
}

} // namespace halocline
