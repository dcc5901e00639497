#include "widgets/figure/remarks.h"

#include "widgets/figure/slicing.h"

#include <fmt/format.h>

#include <algorithm>

namespace halocline {
namespace {

void checkCoordinates(const Result& result, const std::string& name, const std::vector<double>& wanted, Names& warnings)
{
    std::vector<double> all;
    for (const Variable& variable : result.variables)
        if (const auto axis = std::ranges::find(variable.dims, name, &Dimension::name); axis != variable.dims.end())
            std::ranges::copy(axis->allNodes(), std::back_inserter(all));
    std::erase_if(all, [](double value) { return std::isnan(value); });
    if (all.empty())
        return addOnce(warnings, fmt::format("--at names {}, which is no axis of this result.", name));
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    // An end's own cell reaches beyond it.
    const double low = all.size() > 1 ? 2 * all[0] - all[1] : -HUGE_VAL;
    const double high = all.size() > 1 ? 2 * all.back() - all[all.size() - 2] : HUGE_VAL;
    if (std::ranges::any_of(wanted, [&](double value) { return value < low || value > high; }))
        warnings.push_back(fmt::format("--at goes outside {}, which runs from {:g} to {:g}; the nearest end is drawn.",
                                       name, all.front(), all.back()));
}

bool isBlank(const FigurePanel& panel)
{
    const auto shows = [&](const Curve& curve) {
        return std::ranges::any_of(curve.vertical ? curve.x : curve.y,
                                   [&](double value) { return std::isfinite(value) && (!panel.y.log || value > 0); });
    };
    return !panel.map && std::ranges::none_of(panel.curves, shows);
}

} // namespace

Names warningsAbout(const Figure& figure, const Result& result, const FigureOptions& options)
{
    Names warnings;

    for (const auto& [name, wanted] : *options.at)
        checkCoordinates(result, name, wanted, warnings);
    const auto isOffChart = [](const FigurePanel& panel) { return panel.map && !panel.map->chart; };
    const bool hasChart = result.report.scenery && !result.report.scenery->charts.empty();
    if (hasChart && (options.xLimits->of(0) || options.yLimits->of(0)) && isOffChart(figure.panels[0]))
        warnings.emplace_back(
            "With --xlim or --ylim, this map is drawn on the grid's own axes. To keep its coasts, give "
            "--projection lonlat, or choose its part with --select.");
    for (const FigurePanel& panel : figure.panels)
        if (isBlank(panel))
            addOnce(warnings,
                    fmt::format("A panel is empty, as all its values are missing{}.", panel.y.log ? " or zero" : ""));
    return warnings;
}

} // namespace halocline
