#include "widgets/figure/builders.h"

#include "widgets/figure/colour_scale.h"

#include <algorithm>

namespace halocline {
namespace {

void colourByRun(FigurePanel& panel, const std::string& name, int colour, bool isAlone)
{
    bool isNamed = false;
    const bool hasLabels = std::ranges::any_of(panel.curves, [](const Curve& curve) { return !curve.label.empty(); });
    for (Curve& curve : panel.curves) {
        if (!isAlone)
            curve.dashes = std::exchange(curve.colour, colour);
        if (!curve.label.empty())
            curve.label = joinLabels({name, curve.label});
        else if (!hasLabels && !std::exchange(isNamed, true))
            curve.label = name;
    }
}

void overlay(FigurePanel& host, const FigurePanel& other)
{
    host.curves.insert(host.curves.end(), other.curves.begin(), other.curves.end());
    host.y.covers.insert(host.y.covers.end(), other.y.covers.begin(), other.y.covers.end());
    host.title = host.title == other.title ? host.title : "";
}

/// The runs' panels at one place of their figures.
void addPanels(Figure& figure, std::vector<FigurePanel> panels, const std::vector<Result::Run>& runs)
{
    const auto fitsFirst = [&](const FigurePanel& panel) {
        const auto alike
            = [](const FigureAxis& a, const FigureAxis& b) { return a.name == b.name && a.units == b.units; };
        return !panel.map && alike(panel.x, panels[0].x) && alike(panel.y, panels[0].y);
    };
    if (std::ranges::all_of(panels, fitsFirst)) {
        for (std::size_t run = 0; run < panels.size(); ++run)
            colourByRun(panels[run], runs[run].name, static_cast<int>(run), panels.size() == 1);
        for (const FigurePanel& other : std::span(panels).subspan(1))
            overlay(panels[0], other);
        panels[0].legend
            = figure.panels.empty()
              || !std::ranges::equal(figure.panels.back().curves, panels[0].curves, {}, &Curve::label, &Curve::label);
        panels[0].span = 1;
        return figure.panels.push_back(std::move(panels[0]));
    }
    if (std::ranges::all_of(panels, [](const FigurePanel& panel) { return panel.map.has_value(); }))
        shareColourScale(panels);
    for (std::size_t run = 0; run < panels.size(); ++run) {
        panels[run].title = runs[run].name + (panels[run].title.empty() ? "" : ", ") + panels[run].title;
        figure.panels.emplace_back(std::move(panels[run])).span = 1;
    }
    figure.columns = static_cast<int>(std::clamp<std::size_t>(runs.size(), 2, 4));
}

} // namespace

Figure runsFigure(const Result& result, const FigureOptions& options,
                  Figure (*figureOfOne)(const Result&, const FigureOptions&))
{
    FigureOptions apart = options;
    if (*options.view == View::Auto && result.report.analysis == Analysis::Profile && result.runs.size() > 1)
        apart.view = "separate";
    std::vector<Figure> figures;
    for (const Result::Run& run : result.runs)
        figures.push_back(figureOfOne(*run.result, apart));
    if (std::ranges::any_of(figures,
                            [&](const Figure& each) { return each.panels.size() != figures[0].panels.size(); }))
        throw UsageError("The runs have different axes, so they cannot share a figure. Select or average the axis that "
                         "only one has.");
    Figure figure{.notes = figures[0].notes, .warnings = figures[0].warnings};
    for (std::size_t place = 0; place < figures[0].panels.size(); ++place) {
        std::vector<FigurePanel> panels;
        for (Figure& each : figures) {
            FigurePanel& panel = panels.emplace_back(std::move(each.panels[place]));
            // A difference has both signs.
            FigureAxis& values = panel.map ? panel.map->scale : panel.y;
            values.log = values.log && !result.report.isDifference;
            panel.guide = result.report.isDifference ? std::nullopt : panel.guide;
        }
        addPanels(figure, std::move(panels), result.runs);
    }
    return figure;
}

} // namespace halocline
