#include "widgets/figure/figure.h"

#include "widgets/figure/builders.h"

#include <filesystem>

namespace halocline {
namespace {

constexpr auto options = std::to_array<FigureOption>({
    {"title", "TEXT", "The figure's title"},
    {"view", "curves|map", "Draws curves or a colour map (default: whichever suits the axes)"},
    {"at", "AXIS=VALUES", "The coordinates to draw, such as z=-8,-30 or \"time=3600 z=-8\""},
    {"slope", "SLOPE", "Draws a power law, such as -5/3; in the window, drag it", Analysis::Spectrum},
    {"premultiplied", "", "Draws wavenumber × density, so that equal areas are equal variance", Analysis::Spectrum},
    {"threshold", "TEST", "Colours only the voxels that pass: F>5, p<0.001, q<0.05 or p_fwe<0.05", Analysis::Fmap},
    {"log", "", "Draws densities on a log scale", Analysis::Histogram},
    {"size", "WxH", "The figure's size in inches"},
    {"dpi", "N", "The resolution of a PNG (default: 150)"},
});

/// Indexed by Analysis.
constexpr std::array builders{profileFigure, spectrumFigure, transformFigure, fmapFigure, histogramFigure};

} // namespace

std::span<const FigureOption> figureOptions()
{
    return options;
}

std::string setting(const FigureSettings& settings, const std::string& name)
{
    return settings.contains(name) ? settings.at(name) : "";
}

Figure figureOf(const Result& result, const FigureSettings& settings)
{
    Figure figure = builders[static_cast<std::size_t>(result.analysis)](result, settings);
    const std::string source = std::filesystem::path(result.source).filename().string();
    const std::string usual = result.caption().empty() ? source : result.caption() + " · " + source;
    figure.title = setting(settings, "title").empty() ? usual : setting(settings, "title");
    return figure;
}

} // namespace halocline
