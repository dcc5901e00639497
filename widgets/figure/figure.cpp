#include "widgets/figure/figure.h"

#include "compute/field/units.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/field_figure.h"
#include "widgets/figure/remarks.h"
#include "widgets/figure/styling.h"

#include <filesystem>

namespace halocline {
namespace {

Figure plainFigureOf(const Result& result, const FigureOptions& options)
{
    switch (result.report.analysis) {
    case Analysis::Spectrum: return spectrumFigure(result, options);
    case Analysis::Fft: return transformFigure(result, options);
    case Analysis::Fmap: return fmapFigure(result, options);
    case Analysis::Histogram: return histogramFigure(result, options);
    case Analysis::Modes: return modesFigure(result, options);
    case Analysis::Field: return fieldFigure(result, options);
    default: return profileFigure(result, options, result.report.scenery.get());
    }
}

std::string titleOf(const Figure& figure, const Result& result)
{
    const std::string file = result.runs.empty() ? std::filesystem::path(result.name).filename().string() : "";
    return joinLabels({result.report.caption(), file, figure.title}, " · ").typeset;
}

/// Zero parts the two signs of a departure, but is only a point on a scale of temperatures.
void placeZero(HeatMap& map, const Report& report)
{
    if (report.isDifference || report.hasPrimes || report.analysis == Analysis::Modes)
        map.zero = HeatMap::Zero::IsTheMiddle;
    else if (Units(map.scale.units).pretty() == "°C" && report.analysis != Analysis::Fmap)
        map.zero = HeatMap::Zero::MeansNothing;
}

Figure figureWithZeros(const Result& result, const FigureOptions& options)
{
    Figure figure = plainFigureOf(result, options);
    for (FigurePanel& panel : figure.panels)
        if (panel.map)
            placeZero(*panel.map, result.report);
    return figure;
}

} // namespace

Figure unstyledFigureOf(const Result& result, const FigureOptions& options)
{
    Figure figure
        = result.runs.empty() ? figureWithZeros(result, options) : runsFigure(result, options, figureWithZeros);
    sharePanels(figure, options);
    figure.title = titleOf(figure, result);
    std::ranges::copy(warningsAbout(figure, result, options), std::back_inserter(figure.warnings));
    return figure;
}

Figure figureOf(const Result& result, const FigureOptions& options)
{
    Figure figure = unstyledFigureOf(result, options);
    applyStyles(figure, options);
    return figure;
}

} // namespace halocline
