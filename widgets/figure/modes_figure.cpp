#include "widgets/figure/builders.h"

#include "compute/field/derived.h"
#include "widgets/figure/colour_scale.h"
#include "widgets/figure/slicing.h"

namespace halocline {
namespace {

constexpr Index modesDrawn = 3;

FigurePanel variancePanel(const Result& result)
{
    const Variable& shares = result.at(Statistic::Fraction);
    const Values variances = result.at(Statistic::Variance).values();
    const Values errors = result.at(Statistic::SamplingError).values();
    Curve points{.x = shares.dims[0].nodes, .y = shares.values(), .style = Curve::Style::Points};
    FigurePanel panel{.x = {.name = "Mode", .covers = {0.5, points.x.back() + 0.5}},
                      .y = {.name = "Share of the variance", .units = "%", .covers = {0}}};
    for (std::size_t i = 0; i < errors.size(); ++i) {
        const double reach = (points.y[i] *= 100) * errors[i] / variances[i];
        panel.curves.push_back({.x = {points.x[i], points.x[i], points.x[i], points.x[i]},
                                .y = {points.y[i] - reach, points.y[i], points.y[i], points.y[i] + reach}});
    }
    panel.curves.insert(panel.curves.begin(), std::move(points));
    return panel;
}

Shape drawnModes(const Dimension& modes, const FigureOptions& options)
{
    if (!options.at->contains(modes.name))
        return indicesIn({0, std::min(modesDrawn, modes.size)});
    Shape chosen;
    for (const double number : options.at->at(modes.name))
        chosen.push_back(std::llround(std::clamp(number, 1.0, modes.nodes.back())) - 1);
    return chosen;
}

FigurePanel patternPanel(const Variable& patterns, Index mode, double share, const FigureOptions& options,
                         const Scenery* scenery)
{
    Variable pattern = sliceOf(patterns, 0, mode);
    pattern.statistic = Statistic::Value;
    pattern.quantity = patterns.quantity;
    pattern.name = "Pattern of " + pattern.name;
    FigurePanel panel = profileFigure({.variables = {pattern}}, options, scenery).panels[0];
    panel.title
        = fmt::format("Mode {}: {:.3g}%{}{}", mode + 1, 100 * share, panel.title.empty() ? "" : ", ", panel.title);
    return panel;
}

} // namespace

Figure modesFigure(const Result& result, const FigureOptions& options)
{
    const Variable& coefficients = result.at(Statistic::Coefficient);
    const Shape modes = drawnModes(coefficients.dims[0], options);
    const Values shares = result.at(Statistic::Fraction).values();
    Figure figure{.columns = static_cast<int>(std::clamp<Index>(std::ssize(modes), 2, 4))};
    for (const Variable& patterns : result.variables) {
        const std::size_t first = figure.panels.size();
        for (const Index mode : patterns.statistic == Statistic::Pattern ? modes : Shape())
            figure.panels.push_back(patternPanel(patterns, mode, shares[mode], options, result.report.scenery.get()));
        // Each has a mean square of 1, so one scale suits them all.
        if (figure.panels.size() > first && figure.panels[first].map)
            shareColourScale(std::span(figure.panels).subspan(first));
    }
    FigurePanel series{.x = figureAxis(coefficients.dims[1]), .y = {"Coefficient", coefficients.units}};
    for (const Index mode : modes)
        series.curves.push_back({.label = fmt::format("mode {}", mode + 1),
                                 .x = coefficients.dims[1].allNodes(),
                                 .y = lineOf(coefficients, {mode, 0}, 1),
                                 .colour = static_cast<int>(series.curves.size())});
    figure.panels.push_back(variancePanel(result));
    figure.fillsColumns = true;
    series.span = figure.columns - static_cast<int>(figure.panels.size()) % figure.columns;
    figure.panels.push_back(std::move(series));
    return figure;
}

} // namespace halocline
