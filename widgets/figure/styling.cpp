#include "widgets/figure/styling.h"

#include "compute/service/exhibit.h"
#include "widgets/figure/tex.h"

#include <algorithm>
#include <charconv>

namespace halocline {
namespace {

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

void setZoom(FigurePanel& panel, const FigureOptions& options, std::size_t index)
{
    if (index >= options.zoom->size() || !(*options.zoom)[index])
        return;
    const auto [across, up] = *(*options.zoom)[index];
    if ((!panel.x.log || across.low > 0) && (!panel.y.log || up.low > 0))
        panel.zoom = {across.low, across.high, up.low, up.high};
}

/// TeX that cannot be set stays as it was typed, with a warning.
void setTyped(std::string& label, const std::string& typed, Names& warnings)
{
    label = typed.empty() ? label : typed;
    try {
        htmlOfTex(typed);
    } catch (const UsageError& error) {
        addOnce(warnings, fmt::format("The label {} is drawn as typed, since {}.", typed, error.what()));
    }
}

std::uint32_t parseColour(const std::string& text)
{
    std::uint32_t rgb = 0;
    const char* end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, rgb, 16).ptr != end)
        throw UsageError("--curve-colours has {}, which is no colour. Write one such as #d55e00.", text);
    return rgb;
}

Curve::Stroke parseStroke(const std::string& text)
{
    const auto found = std::ranges::find(strokeNames(), lowerCase(text));
    if (found == strokeNames().end())
        throw UsageError("--curve-styles has {}, which is none of {}.", text, join(strokeNames()));
    return static_cast<Curve::Stroke>(found - strokeNames().begin());
}

/// An option may name a curve in plain text, or as the legend shows it.
std::string entryFor(const Curve& curve, const NamedValues& entries)
{
    const std::string entry = entries.of(curve.key());
    return entry.empty() && !curve.label.empty() ? entries.of(curve.label.typeset) : entry;
}

void styleCurves(FigurePanel& panel, const FigureOptions& options, Names& warnings)
{
    for (Curve& curve : panel.curves) {
        if (curve.key().empty())
            continue;
        setTyped(curve.name, entryFor(curve, *options.curveNames), warnings);
        if (const std::string stroke = entryFor(curve, *options.curveStyles); !stroke.empty())
            curve.stroke = parseStroke(stroke);
        const std::string colour = entryFor(curve, *options.curveColours);
        for (Curve& same : colour.empty() ? std::span<Curve>() : panel.curves)
            if (&same == &curve || (same.key().empty() && same.colour == curve.colour && same.dashes == curve.dashes))
                same.rgb = parseColour(colour);
    }
}

void stylePanel(FigurePanel& panel, const FigureOptions& options, std::size_t index, Names& warnings)
{
    setTyped(panel.x.label, options.xLabel->of(index), warnings);
    setTyped(panel.y.label, options.yLabel->of(index), warnings);
    setTyped(panel.typedTitle, options.panelTitles->of(index), warnings);
    setLimits(panel.x, "xlim", options.xLimits, index);
    setLimits(panel.y, "ylim", options.yLimits, index);
    setZoom(panel, options, index);
    styleCurves(panel, options, warnings);
    panel.legend = panel.legend && *options.legend != "none";
    panel.legendCorner = *options.legend == "auto" ? panel.legendCorner : *options.legend;
    if (options.letters)
        panel.letter = letterOfPanel(index);
    if (!panel.map)
        return;
    panel.map->colours = *options.colours == "auto" ? panel.map->colours : *options.colours;
    panel.map->hasCoasts = panel.map->hasCoasts && !options.noCoasts;
    setTyped(panel.map->scale.label, options.colourLabel->of(index), warnings);
    setLimits(panel.map->scale, "limits", options.limits, index);
}

std::string subjectOf(const FigureAxis& axis)
{
    return axis.name + "\n" + axis.units;
}

/// What each option that goes by panel is about in a panel.
std::map<std::string, std::string> subjectsOf(const FigurePanel& panel)
{
    const std::string scale = panel.map ? subjectOf(panel.map->scale) : "";
    // The axis of several curves may have a name as general as "Mean".
    Names quantities;
    for (const Curve& curve : panel.curves)
        addOnce(quantities, curve.quantity);
    std::erase(quantities, "");
    const std::string x = subjectOf(panel.x) + (panel.valuesRunAcross() ? join(quantities) : "");
    const std::string y = subjectOf(panel.y) + (panel.valuesRunAcross() ? "" : join(quantities));
    return {{"xlabel", x},
            {"xlim", x},
            {"ylabel", y},
            {"ylim", y},
            {"colour-label", scale},
            {"limits", scale},
            {"panel-titles", x + y + scale}};
}

/// By option. Panels that are about the same are told apart by their order.
std::map<std::string, Names> subjectsIn(const Figure& figure)
{
    std::map<std::string, Names> subjects;
    std::map<std::pair<std::string, std::string>, int> seen;
    for (const FigurePanel& panel : figure.panels)
        for (const auto& [option, subject] : subjectsOf(panel))
            subjects[option].push_back(fmt::format("{}\n{}", subject, seen[{option, subject}]++));
    return subjects;
}

} // namespace

const Names& strokeNames()
{
    static const Names names{"auto", "solid", "dashed", "dotted", "dash-dot", "points"};
    return names;
}

void applyStyles(Figure& figure, const FigureOptions& options)
{
    if (options.noTitle) {
        figure.title.clear();
    } else if (!options.title.empty()) {
        setTyped(figure.title, trimmed(options.title), figure.warnings);
        figure.titleIsTyped = true;
    }
    for (std::size_t index = 0; index < figure.panels.size(); ++index)
        stylePanel(figure.panels[index], options, index, figure.warnings);
    if (!options.across.isGiven())
        return;
    figure.columns = static_cast<int>(std::min(*options.across, std::ssize(figure.panels)));
    figure.fillsColumns = true;
    for (FigurePanel& panel : figure.panels)
        panel.span = 1;
}

std::string subjectOfPanel(const FigurePanel& panel)
{
    const FigureAxis& values = panel.valuesRunAcross() ? panel.x : panel.y;
    return (panel.map ? panel.map->scale : values).name + (panel.title.empty() ? "" : ", " + panel.title);
}

std::string joinedEntries(Names entries)
{
    if (!entries.empty() && std::ranges::count(entries, entries[0]) == std::ssize(entries))
        return entries[0];
    // One entry alone would serve every panel.
    while (entries.size() > 2 && entries.back().empty())
        entries.pop_back();
    return join(entries, ";");
}

Names splitEntries(const std::string& text, std::size_t panels)
{
    Names entries = split(text, ";");
    entries.resize(panels, entries.size() == 1 ? std::string(entries[0]) : "");
    return entries;
}

void PanelEntries::take(const FigureSettings& settings)
{
    m_awaitsFigure = m_subjects.empty();
    for (const auto& [option, subjects] : m_subjects)
        for (std::size_t panel = 0; const std::string& entry : splitEntries(setting(settings, option), subjects.size()))
            m_entries[{option, subjects[panel++]}] = entry;
}

FigureSettings PanelEntries::follow(const Figure& figure, FigureSettings settings)
{
    m_subjects = subjectsIn(figure);
    if (m_awaitsFigure)
        take(settings);
    for (const auto& [option, subjects] : m_subjects) {
        Names entries;
        for (const std::string& subject : subjects)
            entries.push_back(m_entries[{option, subject}]);
        if (entries != splitEntries(setting(settings, option), entries.size()))
            settings[option] = joinedEntries(entries);
        if (setting(settings, option).empty())
            settings.erase(option);
    }
    return settings;
}

} // namespace halocline
