#include "widgets/figure/figure.h"

#include "widgets/figure/builders.h"
#include "widgets/figure/field_figure.h"
#include "widgets/figure/remarks.h"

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
    default: return profileFigure(result, options);
    }
}

void setLimits(FigureAxis& axis, std::string_view option, const Setting<PanelLimits>& limits, std::size_t panel)
{
    const std::optional<Interval> ends = limits->of(panel);
    if (!ends)
        return;
    if (axis.log && ends->low <= 0)
        throw UsageError("--{} {} does not fit. Write two numbers, such as 1e-6:0.1, both positive on a log scale.",
                         option, limits.text());
    axis.limits = {ends->low, ends->high};
}

void applyOwnChoices(FigurePanel& panel, const FigureOptions& options, std::size_t index)
{
    panel.x.label = options.xLabel->of(index);
    panel.y.label = options.yLabel->of(index);
    setLimits(panel.x, "xlim", options.xLimits, index);
    setLimits(panel.y, "ylim", options.yLimits, index);
    panel.legend = panel.legend && *options.legend != "none";
    panel.legendCorner = *options.legend == "auto" ? "" : *options.legend;
    if (options.letters)
        panel.letter = fmt::format("({})", static_cast<char>('a' + index % 26));
    if (panel.map) {
        panel.map->colours = *options.colours == "auto" ? panel.map->colours : *options.colours;
        setLimits(panel.map->scale, "limits", options.limits, index);
    }
}

std::string titleOf(const Figure& figure, const Result& result, const FigureOptions& options)
{
    if (options.noTitle)
        return {};
    if (!options.title.empty())
        return trimmed(options.title);
    Names parts{result.report.caption(),
                result.runs.empty() ? std::filesystem::path(result.name).filename().string() : "", figure.title};
    std::erase(parts, "");
    return join(parts, " · ");
}

} // namespace

Figure figureOf(const Result& result, const FigureOptions& options)
{
    Figure figure = result.runs.empty() ? plainFigureOf(result, options) : runsFigure(result, options, plainFigureOf);
    figure.title = titleOf(figure, result, options);
    std::ranges::copy(warningsAbout(figure, result, options), std::back_inserter(figure.warnings));
    for (std::size_t index = 0; index < figure.panels.size(); ++index)
        applyOwnChoices(figure.panels[index], options, index);
    return figure;
}

} // namespace halocline
