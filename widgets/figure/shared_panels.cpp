#include "widgets/figure/styling.h"

#include "compute/field/units.h"

#include <algorithm>

namespace halocline {
namespace {

std::string quantityOf(const FigurePanel& panel)
{
    return panel.map || panel.curves.empty() ? "" : panel.curves[0].quantity;
}

bool runAlongOneAxis(const FigurePanel& a, const FigurePanel& b)
{
    const auto traits = [](const FigurePanel& panel) {
        const FigureAxis& along = panel.valuesRunAcross() ? panel.y : panel.x;
        return std::tuple(panel.valuesRunAcross(), along.name, along.units, panel.x.log, panel.y.log);
    };
    return traits(a) == traits(b);
}

/// Where a quantity has several curves, they keep their colours, and the quantities differ by their dashes.
void tellApart(FigurePanel& panel, int number, const std::string& name, bool byDashes)
{
    for (Curve& curve : panel.curves) {
        (byDashes ? curve.dashes : curve.colour) = number;
        if (!curve.key().empty())
            curve.label = joinLabels({name, curve.label});
    }
}

void absorb(FigurePanel& host, const FigurePanel& other)
{
    host.curves.insert(host.curves.end(), other.curves.begin(), other.curves.end());
    host.x.covers.insert(host.x.covers.end(), other.x.covers.begin(), other.x.covers.end());
    host.y.covers.insert(host.y.covers.end(), other.y.covers.begin(), other.y.covers.end());
    host.title = host.title == other.title ? host.title : "";
}

FigurePanel merged(std::vector<FigurePanel> parts)
{
    if (parts.size() == 1)
        return std::move(parts[0]);
    const auto hasOtherUnits = [&](FigurePanel& part) { return part.valueAxis().units != parts[0].valueAxis().units; };
    const auto hasLabels = [](const FigurePanel& part) { return !part.curves[0].label.empty(); };
    const bool mixesUnits = std::ranges::any_of(parts, hasOtherUnits);
    const bool byDashes = std::ranges::any_of(parts, hasLabels);
    Names names;
    for (FigurePanel& part : parts) {
        const std::string units = mixesUnits ? part.valueAxis().units : "";
        tellApart(part, static_cast<int>(names.size()), labelWithUnits(quantityOf(part), units), byDashes);
        names.push_back(quantityOf(part));
    }
    FigurePanel host = std::move(parts[0]);
    for (const FigurePanel& other : std::span(parts).subspan(1))
        absorb(host, other);
    host.legend = true;
    host.valueAxis().name = host.sharedName.empty() ? join(names) : host.sharedName;
    if (mixesUnits)
        host.valueAxis().units.clear();
    return host;
}

} // namespace

void sharePanels(Figure& figure, const FigureOptions& options)
{
    if (*options.view != View::Together && !options.share.isGiven())
        return;
    const auto groupOf = [&](const FigurePanel& panel) -> std::string {
        if (quantityOf(panel).empty())
            return {};
        return *options.view == View::Together ? "all" : options.share->of(quantityOf(panel));
    };
    std::vector<std::vector<FigurePanel>> groups;
    for (FigurePanel& panel : std::exchange(figure.panels, {})) {
        const auto takes = [&](const std::vector<FigurePanel>& group) {
            return !groupOf(panel).empty() && groupOf(group[0]) == groupOf(panel) && runAlongOneAxis(group[0], panel);
        };
        const auto group = std::ranges::find_if(groups, takes);
        panel.legend = true;
        (group == groups.end() ? groups.emplace_back() : *group).push_back(std::move(panel));
    }
    for (std::vector<FigurePanel>& group : groups)
        figure.panels.push_back(merged(std::move(group)));
}

} // namespace halocline
