#include "widgets/figure/builders.h"
#include "widgets/figure/slicing.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index mostHistograms = 4;

Curve stepsOf(const Dimension& bins, const std::vector<double>& heights)
{
    Curve curve{.style = Curve::Style::Steps};
    for (Index bin = 0; bin < bins.size; ++bin) {
        curve.x.insert(curve.x.end(), {bins.node(bin) - bins.bins.width / 2, bins.node(bin) + bins.bins.width / 2});
        curve.y.insert(curve.y.end(), 2, heights[bin]);
    }
    return curve;
}

FigurePanel panelOf(const Variable& variable, const FigureOptions& options)
{
    const std::size_t last = variable.dims.size() - 1;
    const bool joint = last > 0 && variable.dims[last - 1].bins.of == Bins::Of::Amounts;
    const bool isDensity = variable.statistic == Statistic::Density;
    const FigureAxis values{isDensity ? "Probability density" : "Mean of " + typeset(variable.quantity), variable.units,
                            isDensity && options.log};
    FigurePanel panel{.x = figureAxis(variable.dims[joint ? last - 1 : last]), .y = values};
    std::vector<std::size_t> others = longAxes(variable);
    std::erase(others, last);
    if (joint || (wantsMap(options, false) && !others.empty())) {
        const std::array drawn{joint ? last - 1 : last, joint ? last : others.back()};
        panel.y = figureAxis(variable.dims[drawn[1]]);
        panel.map = mapOf(variable, Slicer(options).cuts(variable, {drawn[0], drawn[1]}, 1, panel.title)[0].index,
                          drawn[0], drawn[1]);
        panel.map->scale = values;
        std::ranges::replace_if(panel.map->values, [&](double value) { return isDensity && value == 0; }, gap);
        return panel;
    }
    for (const Cut& cut : Slicer(options).cuts(variable, {last}, mostHistograms, panel.title)) {
        Curve& curve = panel.curves.emplace_back(stepsOf(variable.dims[last], lineOf(variable, cut.index, last)));
        curve.label = cut.label;
        curve.quantity = isDensity ? panel.x.name : panel.y.name;
        curve.colour = static_cast<int>(panel.curves.size()) - 1;
    }
    return panel;
}

} // namespace

Figure histogramFigure(const Result& result, const FigureOptions& options)
{
    Figure figure;
    for (const Variable& variable : result.variables)
        if (variable.statistic != Statistic::Count)
            figure.panels.push_back(panelOf(variable, options));
    return figure;
}

} // namespace halocline
