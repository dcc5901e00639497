#include "compute/service/explain.h"

#include "compute/analysis/study.h"
#include "compute/request/overrides.h"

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
    return Quantities(dataset, scopeOf(dataset, {.library = request.library})).offered();
}

} // namespace halocline
