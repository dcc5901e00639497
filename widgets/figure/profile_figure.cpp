#include "compute/field/units.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/map_layers.h"
#include "widgets/figure/slicing.h"
#include "widgets/figure/span.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index mostCurves = 4;
constexpr std::size_t mostSeparatePanels = 4;

bool isMain(const Variable& variable)
{
    return variable.statistic == Statistic::Value || variable.statistic == Statistic::Fraction;
}

const Variable* statisticOf(const Dataset& result, const Variable& main, Statistic statistic)
{
    const auto found = std::ranges::find_if(result.variables, [&](const Variable& other) {
        return other.quantity == main.quantity && other.statistic == statistic;
    });
    return found == result.variables.end() || main.statistic != Statistic::Value ? nullptr : &*found;
}

/// The long axes, with the one to draw along last: z if it is there, but not a listed one if there is another.
std::vector<std::size_t> axesWithDrawnLast(const Variable& variable)
{
    std::vector<std::size_t> axes = longAxes(variable);
    std::ranges::stable_partition(axes, [&](std::size_t axis) { return variable.dims[axis].role != Role::Z; });
    std::ranges::stable_partition(axes, [&](std::size_t axis) { return variable.dims[axis].listed; });
    return axes;
}

/// A chart's, if there is one; else the two fastest axes, with z upward and time across.
Plane planeOf(const Variable& variable, bool isCharted)
{
    const std::vector<std::size_t> axes = longAxes(variable);
    const auto find = [&](auto test) {
        return *std::ranges::find_if(axes, [&](std::size_t axis) { return test(variable.dims[axis]); });
    };
    if (isCharted && variable.spans(Role::X))
        return {.x = find([](const Dimension& dim) { return dim.role == Role::X; }),
                .y = find([](const Dimension& dim) { return dim.role == Role::Y; })};
    if (isCharted) {
        const std::size_t mesh = find([](const Dimension& dim) { return dim.isMesh; });
        return {.x = mesh, .y = mesh};
    }
    Plane plane{.x = axes.back(), .y = axes[axes.size() - 2]};
    if (variable.dims[plane.x].role == Role::Z || variable.dims[plane.y].role == Role::Time)
        std::swap(plane.x, plane.y);
    return plane;
}

/// Levels that suit the whole model may go far below a section.
void endUnderGround(FigurePanel& section, const Curve& ground)
{
    Span reach;
    for (const double height : ground.y)
        reach.include(height, false);
    auto [low, high] = std::pair(section.map->yEdges.front(), section.map->yEdges.back());
    if (section.y.inverted)
        high = std::min(high, std::lerp(low, reach.high, 1.04));
    else
        low = std::max(low, std::lerp(high, reach.low, 1.04));
    if (low < high)
        section.y.limits = {low, high};
}

FigurePanel mapPanel(const Dataset& result, const Variable& variable, const FigureOptions& options,
                     const Scenery* scenery, Figure& figure)
{
    const auto chart = chartFor(scenery, variable.quantity, options, figure.panels.size());
    Plane plane = planeOf(variable, chart != nullptr);
    const auto [x, y] = std::pair(plane.x, plane.y);
    FigurePanel panel{.x = figureAxis(variable.dims[x]), .y = figureAxis(variable.dims[y])};
    plane.index = Slicer(options).cuts(variable, {x, y}, 1, panel.title)[0].index;
    panel.map = mapOf(variable, plane.index, x, y);
    panel.map->gapsAreLand = variable.dims[x].isHorizontal() && !variable.dims[x].bins.areSpectral();
    if (chart)
        putOnChart(panel, chart, variable, plane);
    addLayers(panel, scenery, variable, plane, true, figure);
    const Variable* bottom = result.find(Statistic::Bottom);
    if (bottom && variable.dims[y].role == Role::Z && looksAlike(bottom->dims[0], variable.dims[x])) {
        Curve ground{.x = bottom->dims[0].nodes, .y = bottom->values(), .style = Curve::Style::Ground};
        ground.x.front() = panel.map->xEdges.front();
        ground.x.back() = panel.map->xEdges.back();
        endUnderGround(panel, ground);
        panel.curves.push_back(std::move(ground));
    }
    return panel;
}

FigurePanel numberPanel(const Variable& variable)
{
    const Curve point{.x = {variable.values()[0]}, .y = {0}, .style = Curve::Style::Points};
    return {.title = fmt::format("{} = {} {}", typeset(variable.name), numberText(variable.values()[0]),
                                 Units(variable.units).pretty()),
            .x = {typeset(variable.name), variable.units},
            .curves = {point}};
}

/// Beside the panel's last curve: as faint lines, or as a band between them.
void addBounds(FigurePanel& panel, const std::vector<Values>& bounds, bool asBand)
{
    const Curve& main = panel.curves.back();
    Curve beside{.x = main.x, .vertical = main.vertical, .colour = main.colour, .style = Curve::Style::Faint};
    if (!asBand || bounds.size() < 2) {
        for (const Values& bound : bounds)
            panel.curves.emplace_back(beside).y = bound;
        return;
    }
    for (std::size_t i = 0; i < beside.x.size(); ++i) {
        beside.y.push_back((bounds[0][i] + bounds[1][i]) / 2);
        beside.spread.push_back((bounds[1][i] - bounds[0][i]) / 2);
    }
    beside.style = Curve::Style::Band;
    panel.bandName = main.spread.empty() ? "min to max" : "± std; min to max";
    panel.faintName.clear();
    panel.curves.push_back(std::move(beside));
}

FigurePanel curvePanel(const Dataset& result, const Variable& variable, const FigureOptions& options, Index most)
{
    const std::size_t along = axesWithDrawnLast(variable).back();
    const Dimension axis = withoutJump(variable.dims[along]);
    const bool vertical = axis.role == Role::Z;
    FigurePanel panel{.x = figureAxis(axis), .y = {typeset(variable.name), variable.units}, .sharedName = "Mean"};
    int colour = 0;
    for (const Cut& cut : Slicer(options).cuts(variable, {along}, most, panel.title)) {
        Curve curve{.label = cut.label,
                    .x = axis.allNodes(),
                    .y = lineOf(variable, cut.index, along),
                    .vertical = vertical,
                    .colour = colour++,
                    .style = axis.listed ? Curve::Style::Points : Curve::Style::Line,
                    .quantity = panel.y.name};
        if (const Variable* deviation = statisticOf(result, variable, Statistic::Std)) {
            curve.spread = lineOf(*deviation, cut.index, along);
            panel.bandName = "± std";
        }
        panel.curves.push_back(curve);
        std::vector<Values> bounds;
        for (const Statistic extreme : {Statistic::Min, Statistic::Max}) {
            if (const Variable* bound = statisticOf(result, variable, extreme)) {
                bounds.push_back(lineOf(*bound, cut.index, along));
                panel.faintName = bounds.size() == 2 ? "min, max" : nameOf(extreme);
            }
        }
        addBounds(panel, bounds, options.rangeBand);
    }
    if (vertical) {
        std::swap(panel.x, panel.y);
        for (Curve& curve : panel.curves)
            std::swap(curve.x, curve.y);
    }
    return panel;
}

bool isSingleCurve(const FigurePanel& panel)
{
    return !panel.curves.empty() && panel.curves[0].style == Curve::Style::Line && panel.curves[0].label.empty();
}

/// Quantities with one curve each share a panel if they have the same units and run along the same axis.
std::vector<FigurePanel> joinedByUnits(std::vector<FigurePanel> panels)
{
    std::vector<FigurePanel> joined;
    std::map<std::tuple<std::string, std::string, std::string>, std::size_t> hosts;
    for (FigurePanel& panel : panels) {
        if (!isSingleCurve(panel) || Units(panel.valueAxis().units).pretty().empty()) {
            joined.push_back(std::move(panel));
            continue;
        }
        const auto [host, isNew] = hosts.try_emplace(
            {panel.valueAxis().units, (panel.curves[0].vertical ? panel.y : panel.x).name, panel.title}, joined.size());
        if (isNew) {
            joined.push_back(std::move(panel));
            continue;
        }
        FigurePanel& shared = joined[host->second];
        if (shared.curves[0].label.empty())
            shared.curves[0].label = shared.valueAxis().name;
        panel.curves[0].label = panel.valueAxis().name;
        const std::string names = shared.valueAxis().name + ", " + panel.valueAxis().name;
        shared.valueAxis().name = names.size() < 32 && !names.starts_with("Mean,") ? names : "Mean";
        const int colour = shared.curves.back().colour + 1;
        for (Curve& curve : panel.curves)
            shared.curves.emplace_back(std::move(curve)).colour = colour;
    }
    return joined;
}

/// Of neighbours with the same legend, the last keeps it.
void keepOneLegend(std::vector<FigurePanel>& panels)
{
    for (std::size_t i = 1; i < panels.size(); ++i)
        panels[i - 1].legend
            = !std::ranges::equal(panels[i - 1].curves, panels[i].curves, {}, &Curve::label, &Curve::label)
              || isSingleCurve(panels[i]);
}

/// Centres and faces end at different heights, yet panels side by side should agree.
void shareHeights(std::vector<FigurePanel>& panels)
{
    const auto isProfile = [](const FigurePanel& panel) { return !panel.curves.empty() && panel.curves[0].vertical; };
    for (FigurePanel& panel : panels)
        for (const FigurePanel& other : panels)
            if (isProfile(panel) && isProfile(other) && panel.y.units == other.y.units)
                panel.y.covers.insert(panel.y.covers.end(),
                                      {std::ranges::min(other.curves[0].y), std::ranges::max(other.curves[0].y)});
}

} // namespace

Figure profileFigure(const Dataset& result, const FigureOptions& options, const Scenery* scenery)
{
    const bool crowded = static_cast<std::size_t>(std::ranges::count_if(result.variables, isMain)) > mostSeparatePanels;
    Figure figure;
    std::vector<FigurePanel>& panels = figure.panels;
    for (const Variable& variable : result.variables) {
        if (!isMain(variable))
            continue;
        const std::vector<std::size_t> axes = longAxes(variable);
        const auto places = std::ranges::count_if(
            axes, [&](std::size_t axis) { return variable.dims[axis].role <= Role::Z && !variable.dims[axis].listed; });
        const bool isCharted = chartFor(scenery, variable.quantity, options, panels.size()) != nullptr;
        if (wantsMap(options, places > 1 || isCharted) && (axes.size() > 1 || isCharted))
            panels.push_back(mapPanel(result, variable, options, scenery, figure));
        else
            panels.push_back(axes.empty() ? numberPanel(variable)
                                          : curvePanel(result, variable, options, crowded ? 1 : mostCurves));
    }
    shareHeights(panels);
    keepOneLegend(panels);
    const bool isShared = *options.view == View::Together || options.share.isGiven();
    if (*options.view != View::Separate && !isShared)
        panels = joinedByUnits(std::move(panels));
    const bool hasLayers = scenery && (scenery->contours || !scenery->arrows.empty());
    if (hasLayers && !figure.panels[0].map)
        figure.warnings.emplace_back("--contours and --arrows are drawn over a map, and this figure has curves.");
    return figure;
}

} // namespace halocline
