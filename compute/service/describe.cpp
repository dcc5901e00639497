#include "compute/service/describe.h"

#include "compute/analysis/study.h"

namespace halocline {

std::string explainQuantity(const Dataset& dataset, const Request& request, const std::string& quantity)
{
    const Dataset overridden = withOverrides(dataset, request);
    Quantities formulas(overridden, scopeOf(overridden, request));
    const Node& node = formulas.graph()[formulas.build(quantity)];
    Names sentences{describe(node.grid).empty() ? "Has no location in space."
                                                : fmt::format("Sits at {}.", describe(node.grid))};
    if (!node.units.pretty().empty())
        sentences.push_back(fmt::format("In {}.", node.units.pretty()));
    if (node.hasPrime)
        sentences.push_back(fmt::format("Primes are about the mean over {}.", join(formulas.scope().primeAxes)));
    return join(sentences, " ");
}

std::vector<Definition> offeredQuantities(const Dataset& dataset, const Request& request)
{
    // With no weights, no field is read to see whether it marks its land.
    return Quantities(dataset, scopeOf(dataset, {.library = request.library, .weights = "none"})).offered();
}

Names quantitiesOf(const Dataset& dataset, const Request& request)
{
    return request.quantities.empty() ? Names{onlyField(dataset)} : request.quantities;
}

AxisUses axisUses(const Dataset& dataset, const Request& request)
{
    const Dataset overridden = withOverrides(dataset, request);
    return {averagedAxes(overridden, request), transformedAxes(overridden, request)};
}

TimeChoice chosenTimes(const Dataset& dataset, const Request& request)
{
    const Dataset overridden = withOverrides(dataset, request);
    const std::vector<Dimension> axes = overridden.axes();
    const auto time = std::ranges::find(axes, Role::Time, &Dimension::role);
    const Dimension times = time == axes.end() ? Dimension() : time->interior();
    try {
        return {times, Selection(overridden, axisChoices(request)).on(times).span()};
    } catch (const UsageError&) {
        return {times, {0, times.size}};
    }
}

bool followsTerrain(const Dataset& dataset)
{
    Quantities formulas(dataset, {.weights = "none"});
    const Grid centres = formulas.grid().usualGrid({Role::Z}, {GridQuantity::Height});
    return std::ranges::any_of(centres, [](const Dimension* dim) { return dim->isHorizontal() && dim->size > 1; });
}

} // namespace halocline
