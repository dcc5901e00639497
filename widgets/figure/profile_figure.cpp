#include "compute/field/units.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/slicing.h"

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
std::vector<std::size_t> drawingOrder(const Variable& variable)
{
    std::vector<std::size_t> axes = longAxes(variable);
    std::ranges::stable_partition(axes, [&](std::size_t axis) { return variable.dims[axis].role != Role::Z; });
    std::ranges::stable_partition(axes, [&](std::size_t axis) { return variable.dims[axis].listed; });
    return axes;
}

FigurePanel mapPanel(const Dataset& result, const Variable& variable, const Slicer& slicer)
{
    const std::vector<std::size_t> axes = longAxes(variable);
    std::size_t x = axes.back();
    std::size_t y = axes[axes.size() - 2];
    if (variable.dims[x].role == Role::Z || variable.dims[y].role == Role::Time)
        std::swap(x, y);
    FigurePanel panel{.x = figureAxis(variable.dims[x]), .y = figureAxis(variable.dims[y])};
    panel.map = mapOf(variable, slicer.cuts(variable, {x, y}, 1, panel.title)[0].index, x, y);
    const Variable* bottom = result.find(Statistic::Bottom);
    if (bottom && variable.dims[y].role == Role::Z && looksAlike(bottom->dims[0], variable.dims[x])) {
        Curve ground{.x = bottom->dims[0].nodes, .y = bottom->values(), .style = Curve::Style::Ground};
        ground.x.front() = panel.map->xEdges.front();
        ground.x.back() = panel.map->xEdges.back();
        panel.curves.push_back(std::move(ground));
    }
    return panel;
}

FigurePanel numberPanel(const Variable& variable)
{
    const Curve point{.x = {variable.values()[0]}, .y = {0}, .style = Curve::Style::Points};
    return {.title = fmt::format("{} = {:.6g} {}", typeset(variable.name), variable.values()[0],
                                 Units(variable.units).pretty()),
            .x = {typeset(variable.name), variable.units},
            .curves = {point}};
}

FigurePanel curvePanel(const Dataset& result, const Variable& variable, const Slicer& slicer, Index most)
{
    const std::size_t along = drawingOrder(variable).back();
    const Dimension& axis = variable.dims[along];
    const bool vertical = axis.role == Role::Z;
    FigurePanel panel{.x = figureAxis(axis), .y = {typeset(variable.name), variable.units}};
    int colour = 0;
    for (const Cut& cut : slicer.cuts(variable, {along}, most, panel.title)) {
        Curve curve{.label = cut.label,
                    .x = axis.allNodes(),
                    .y = lineOf(variable, cut.index, along),
                    .vertical = vertical,
                    .colour = colour++,
                    .style = axis.listed ? Curve::Style::Points : Curve::Style::Line};
        if (const Variable* deviation = statisticOf(result, variable, Statistic::Std))
            curve.spread = lineOf(*deviation, cut.index, along);
        panel.curves.push_back(curve);
        for (const Statistic extreme : {Statistic::Min, Statistic::Max})
            if (const Variable* bound = statisticOf(result, variable, extreme))
                panel.curves.push_back({.x = axis.allNodes(),
                                        .y = lineOf(*bound, cut.index, along),
                                        .vertical = vertical,
                                        .colour = curve.colour,
                                        .style = Curve::Style::Faint});
    }
    if (vertical) {
        std::swap(panel.x, panel.y);
        for (Curve& curve : panel.curves)
            std::swap(curve.x, curve.y);
    }
    return panel;
}

FigureAxis& valueAxis(FigurePanel& panel)
{
    return panel.curves[0].vertical ? panel.x : panel.y;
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
        if (!isSingleCurve(panel) || Units(valueAxis(panel).units).pretty().empty()) {
            joined.push_back(std::move(panel));
            continue;
        }
        const auto [host, isNew] = hosts.try_emplace(
            {valueAxis(panel).units, (panel.curves[0].vertical ? panel.y : panel.x).name, panel.title}, joined.size());
        if (isNew) {
            joined.push_back(std::move(panel));
            continue;
        }
        FigurePanel& shared = joined[host->second];
        if (shared.curves[0].label.empty())
            shared.curves[0].label = valueAxis(shared).name;
        panel.curves[0].label = valueAxis(panel).name;
        const std::string names = valueAxis(shared).name + ", " + valueAxis(panel).name;
        valueAxis(shared).name = names.size() < 32 && !names.starts_with("Mean,") ? names : "Mean";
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

Figure profileFigure(const Dataset& result, const FigureOptions& options)
{
    const Slicer slicer(options);
    const bool crowded = static_cast<std::size_t>(std::ranges::count_if(result.variables, isMain)) > mostSeparatePanels;
    std::vector<FigurePanel> panels;
    for (const Variable& variable : result.variables) {
        if (!isMain(variable))
            continue;
        const std::vector<std::size_t> axes = longAxes(variable);
        const auto places = std::ranges::count_if(
            axes, [&](std::size_t axis) { return variable.dims[axis].role <= Role::Z && !variable.dims[axis].listed; });
        if (wantsMap(options, places > 1) && axes.size() > 1)
            panels.push_back(mapPanel(result, variable, slicer));
        else
            panels.push_back(axes.empty() ? numberPanel(variable)
                                          : curvePanel(result, variable, slicer, crowded ? 1 : mostCurves));
    }
    shareHeights(panels);
    keepOneLegend(panels);
    return {.panels = *options.view == View::Separate ? panels : joinedByUnits(panels)};
}

} // namespace halocline
