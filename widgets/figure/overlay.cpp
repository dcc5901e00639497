#include "widgets/figure/overlay.h"

#include "compute/field/units.h"
#include "widgets/figure/span.h"

#include <algorithm>

namespace halocline {
namespace {

/// Units tell where they are known, since another file may have another name for a quantity.
bool alike(const FigureAxis& a, const FigureAxis& b)
{
    return a.log == b.log && a.tight == b.tight && a.calendar == b.calendar && Units(a.units) == Units(b.units)
           && (a.name == b.name || (!a.tight && !Units(a.units).pretty().empty()));
}

bool isLine(const Curve& curve)
{
    return curve.style == Curve::Style::Line || curve.style == Curve::Style::Steps;
}

std::vector<double> reachOf(const FigurePanel& panel, FigureAxis FigurePanel::* axis,
                            std::vector<double> Curve::* values)
{
    Span span;
    const auto include = [&](double value) { span.include(value, (panel.*axis).log); };
    std::ranges::for_each((panel.*axis).covers, include);
    for (const Curve& curve : panel.curves)
        std::ranges::for_each(curve.*values, include);
    return {span.low, span.high};
}

} // namespace

void addPinned(Figure& figure, const Figure& pinned, const Label& tag)
{
    for (const FigurePanel& source : pinned.panels) {
        const auto fits = [&](const FigurePanel& panel) {
            return !panel.map && alike(panel.x, source.x) && alike(panel.y, source.y);
        };
        auto host = std::ranges::find_if(figure.panels, [&](const FigurePanel& panel) {
            return fits(panel) && panel.x.name == source.x.name && panel.y.name == source.y.name;
        });
        host = host != figure.panels.end() ? host : std::ranges::find_if(figure.panels, fits);
        if (host == figure.panels.end())
            continue;
        const auto earlier = std::ranges::count(host->curves, Curve::Style::Pinned, &Curve::style);
        const bool alone = std::ranges::count_if(source.curves, isLine) == 1;
        // The legend names every curve.
        for (Curve& own : host->curves)
            if (own.label.empty())
                own.label = own.quantity;
        for (Curve curve : source.curves) {
            if (!isLine(curve))
                continue;
            curve.label = joinLabels({curve.label, tag});
            curve.style = Curve::Style::Pinned;
            curve.colour = alone ? static_cast<int>(earlier) + 1 : curve.colour;
            curve.spread.clear();
            host->legend = true;
            host->curves.push_back(std::move(curve));
        }
    }
}

void holdScales(Figure& figure, const Figure& before)
{
    for (std::size_t i = 0; i < figure.panels.size() && figure.panels.size() == before.panels.size(); ++i) {
        FigurePanel& panel = figure.panels[i];
        const FigurePanel& old = before.panels[i];
        if (panel.map && old.map && panel.map->scale.name == old.map->scale.name
            && panel.map->scale.log == old.map->scale.log)
            panel.map->limits = old.map->limits;
        if (panel.x.name != old.x.name || panel.y.name != old.y.name)
            continue;
        std::ranges::copy(reachOf(old, &FigurePanel::x, &Curve::x), std::back_inserter(panel.x.covers));
        std::ranges::copy(reachOf(old, &FigurePanel::y, &Curve::y), std::back_inserter(panel.y.covers));
    }
}

} // namespace halocline
