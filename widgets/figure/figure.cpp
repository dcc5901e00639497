#include "widgets/figure/figure.h"

#include "compute/core/error.h"
#include "compute/core/option_values.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/colour_scale.h"
#include "widgets/figure/field_figure.h"
#include "widgets/figure/remarks.h"

#include <filesystem>

namespace halocline {
namespace {

constexpr auto options = std::to_array<FigureOption>({
    {"title", "TEXT", "The figure's title"},
    {"no-title", "", "Leaves the title out"},
    {"letters", "", "Marks the panels (a), (b) and so on"},
    {"legend", "PLACE", "auto (default), none, top-left, top-right, bottom-left or bottom-right"},
    {"view", "curves|map|separate",
     "Draws curves, a colour map, or each profile in a panel of its own (default: whichever suits the axes)"},
    {"at", "AXIS=VALUES", "The coordinates to draw, such as z=-8,-30 or \"time=3600 z=-8\""},
    {"slope", "SLOPE", "Draws a power law, such as -5/3; in the window, drag it", Analysis::Spectrum},
    {"premultiplied", "", "Draws wavenumber × density, so that equal areas are equal variance", Analysis::Spectrum},
    {"threshold", "TEST", "Colours only the voxels that pass: F>5, p<0.001, q<0.05 or p_fwe<0.05", Analysis::Fmap},
    {"log", "", "Draws densities on a log scale", Analysis::Histogram},
    {"log", "", "Colours on a log scale", Analysis::Field},
    {"limits", "LOW:HIGH", "The ends of the colour scale (default: from the data)"},
    {"colours", "MAP", "auto (default), viridis, inferno, cividis, blue-red or grey"},
    {"xlabel", "TEXT", "The label of the horizontal axes; a;b;c gives one for each panel"},
    {"ylabel", "TEXT", "The label of the vertical axes, likewise"},
    {"xlim", "LOW:HIGH", "The ends of the horizontal axes, in the data's units; a;b;c gives them for each panel"},
    {"ylim", "LOW:HIGH", "The ends of the vertical axes, likewise"},
    {"size", "WxH", "The figure's size in inches"},
    {"font-size", "POINTS", "Of labels, with lines in proportion (default: 10, or down to 6 in a small figure)"},
    {"dpi", "N", "The resolution of a PNG (default: 150)"},
});

/// Any other result is drawn as profiles are.
const std::map<Analysis, Figure (*)(const Result&, const FigureSettings&)> builders{
    {Analysis::Spectrum, spectrumFigure},   {Analysis::Fft, transformFigure}, {Analysis::Fmap, fmapFigure},
    {Analysis::Histogram, histogramFigure}, {Analysis::Field, fieldFigure},
};

/// A list between semicolons has an entry for each panel. A single entry serves them all.
std::string entryFor(const FigureSettings& settings, const std::string& name, std::size_t panel)
{
    const Names entries = split(setting(settings, name), ";");
    return entries.size() == 1 ? entries[0] : panel < entries.size() ? entries[panel] : "";
}

void setLimits(FigureAxis& axis, const FigureSettings& settings, const std::string& name, std::size_t panel)
{
    const std::string typed = entryFor(settings, name, panel);
    if (typed.empty())
        return;
    const Names ends = split(typed, ":");
    axis.limits = std::minmax(parseNumber(ends.front()).value_or(gap), parseNumber(ends.back()).value_or(gap));
    const auto [low, high] = *axis.limits;
    if (ends.size() != 2 || !(low < high) || !std::isfinite(high - low) || (axis.log && low <= 0))
        throw UsageError("--{} {} is not understood. Write two different numbers, such as {}.", name, typed,
                         axis.log ? "1e-6:0.1, both positive on a log scale" : "-0.5:2");
}

void applyOwnChoices(FigurePanel& panel, const FigureSettings& settings, std::size_t index)
{
    panel.x.label = entryFor(settings, "xlabel", index);
    panel.y.label = entryFor(settings, "ylabel", index);
    setLimits(panel.x, settings, "xlim", index);
    setLimits(panel.y, settings, "ylim", index);
    const std::string legend = oneOf("legend", setting(settings, "legend"), legendPlaces());
    panel.legend = panel.legend && legend != "none";
    panel.legendCorner = legend == "auto" ? "" : legend;
    if (!setting(settings, "letters").empty())
        panel.letter = fmt::format("({})", static_cast<char>('a' + index % 26));
    const std::string colours = oneOf("colours", setting(settings, "colours"), colourMapNames());
    if (panel.map) {
        panel.map->colours = colours;
        setLimits(panel.map->scale, settings, "limits", index);
    }
}

} // namespace

std::span<const FigureOption> figureOptions()
{
    return options;
}

Names legendPlaces()
{
    return {"auto", "none", "top-left", "top-right", "bottom-left", "bottom-right"};
}

std::string setting(const FigureSettings& settings, const std::string& name)
{
    return settings.contains(name) ? settings.at(name) : "";
}

Figure figureOf(const Result& result, const FigureSettings& settings)
{
    Figure figure
        = (builders.contains(result.analysis) ? builders.at(result.analysis) : profileFigure)(result, settings);
    const std::string source = std::filesystem::path(result.source).filename().string();
    Names usual{result.caption(), source, figure.title};
    std::erase(usual, "");
    figure.title = !setting(settings, "no-title").empty() ? ""
                   : settings.contains("title")           ? trimmed(settings.at("title"))
                                                          : join(usual, " · ");
    figure.warnings = warningsAbout(figure, result, settings);
    for (std::size_t index = 0; index < figure.panels.size(); ++index)
        applyOwnChoices(figure.panels[index], settings, index);
    return figure;
}

} // namespace halocline
