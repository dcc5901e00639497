#include "widgets/figure/exhibit_figure.h"

#include "widgets/figure/overlay.h"
#include "widgets/figure/styling.h"

namespace halocline {
namespace {

FigureOptions optionsOf(const Exhibit& exhibit)
{
    return parseFigureOptions(exhibit.figure, exhibit.request.analysis);
}

/// A difference says so in its name, since a page or a pin has no title that would.
Figure figureWithoutPins(const Exhibit& exhibit)
{
    if (!exhibit.result->report.isDifference)
        return unstyledFigureOf(*exhibit.result, optionsOf(exhibit));
    Result named = *exhibit.result;
    for (Result::Run& run : named.runs)
        run.name += " − " + exhibit.request.minus;
    return unstyledFigureOf(named, optionsOf(exhibit));
}

/// As it must be to stand alone, away from the neighbours that it shared a legend with.
FigurePanel panelOf(const Exhibit& exhibit, Names& warnings)
{
    Figure figure = figureOf(exhibit);
    if (exhibit.panel >= figure.panels.size())
        throw UsageError("The page asks for panel {} of a figure that now has {}.", exhibit.panel + 1,
                         figure.panels.size());
    for (const Names* remarks : {&exhibit.result->warnings, &std::as_const(figure).warnings})
        for (const std::string& warning : *remarks)
            addOnce(warnings, warning);
    FigurePanel panel = std::move(figure.panels[exhibit.panel]);
    panel.legend = *optionsOf(exhibit).legend != "none";
    panel.cursor.reset();
    panel.drag = FigurePanel::Drag::Nothing;
    panel.span = 1;
    if (panel.map)
        panel.map->sharesColourBar = panel.isPicture;
    return panel;
}

} // namespace

Figure unstyledFigureOf(const Exhibit& exhibit)
{
    Figure figure = figureWithoutPins(exhibit);
    for (std::size_t pin = 0; pin < exhibit.pins.size(); ++pin)
        addPinned(figure, figureWithoutPins(exhibit.pins[pin]), nameOfPin(exhibit, pin));
    return figure;
}

Figure figureOf(const Exhibit& exhibit)
{
    Figure figure = unstyledFigureOf(exhibit);
    applyStyles(figure, optionsOf(exhibit));
    return figure;
}

FigureOptions parsePageOptions(const FigureSettings& settings)
{
    FigureOptions options = parseFigureOptions(settings, Analysis::Profile);
    options.letters = true;
    return options;
}

Figure figureOfPage(const std::vector<Exhibit>& page, const FigureSettings& settings)
{
    Figure figure{.columns = page.size() == 4 ? 2 : 3};
    for (const Exhibit& exhibit : page)
        figure.panels.push_back(panelOf(exhibit, figure.warnings));
    applyStyles(figure, parsePageOptions(settings));
    return figure;
}

} // namespace halocline
