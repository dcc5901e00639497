#include "widgets/figure/builders.h"
#include "widgets/figure/slicing.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index mostHistograms = 4;

Curve stepsOf(const ResultAxis& bins, const std::vector<double>& heights)
{
    Curve curve{.style = Curve::Style::Steps};
    for (Index bin = 0; bin < bins.size(); ++bin) {
        curve.x.insert(curve.x.end(), {bins.values[bin] - bins.binWidth / 2, bins.values[bin] + bins.binWidth / 2});
        curve.y.insert(curve.y.end(), 2, heights[bin]);
    }
    return curve;
}

FigurePanel panelOf(const Column& column, const FigureSettings& settings)
{
    const std::size_t last = column.axes.size() - 1;
    const bool joint = last > 0 && column.axes[last - 1].binWidth > 0;
    const bool isDensity = column.statistic == "density";
    const FigureAxis values{isDensity ? "Probability density" : "Mean of " + typeset(column.quantity), column.units,
                            isDensity && !setting(settings, "log").empty()};
    FigurePanel panel{.x = figureAxis(column.axes[joint ? last - 1 : last]), .y = values};
    std::vector<std::size_t> others = longAxes(column);
    std::erase(others, last);
    if (joint || (wantsMap(settings, false) && !others.empty())) {
        const std::array drawn{joint ? last - 1 : last, joint ? last : others.back()};
        panel.y = figureAxis(column.axes[drawn[1]]);
        panel.map = mapOf(column, Slicer(settings).cuts(column, {drawn[0], drawn[1]}, 1, panel.title)[0].index,
                          drawn[0], drawn[1]);
        panel.map->scale = values;
        std::ranges::replace_if(panel.map->values, [&](double value) { return isDensity && value == 0; }, gap);
        return panel;
    }
    for (const Cut& cut : Slicer(settings).cuts(column, {last}, mostHistograms, panel.title)) {
        Curve& curve = panel.curves.emplace_back(stepsOf(column.axes[last], lineOf(column, cut.index, last)));
        curve.label = cut.label;
        curve.colour = static_cast<int>(panel.curves.size()) - 1;
    }
    return panel;
}

} // namespace

Figure histogramFigure(const Result& result, const FigureSettings& settings)
{
    Figure figure;
    for (const Column& column : result.columns)
        if (column.statistic != "count")
            figure.panels.push_back(panelOf(column, settings));
    return figure;
}

} // namespace halocline
