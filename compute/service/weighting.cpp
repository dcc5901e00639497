#include "compute/service/weighting.h"

#include "compute/grid/facts.h"

#include <algorithm>

namespace halocline {

Weighting::Weighting(const Dataset& dataset)
    : m_formulas(dataset, {})
    , m_weights(m_formulas.grid(), false)
{
}

Names Weighting::cellSizesOf(const Variable& field)
{
    const auto hasInterior = [](const Dimension& dim) { return !dim.haloUnknown && dim.interiorSize() > 0; };
    if (field.auxiliary || !std::ranges::all_of(field.dims, hasInterior))
        return {};
    const Node& node = m_formulas.graph()[m_formulas.graph().field(field)];
    if (field.facts.empty() && m_sizes.contains(node.grid))
        return m_sizes.at(node.grid);
    Names over;
    for (const Dimension& dim : field.dims)
        over.push_back(dim.key());
    Names reasons;
    for (const CellWeights::Factor& factor : m_weights.of(node, over))
        addOnce(reasons, factor.reason);
    if (field.facts.empty())
        m_sizes[node.grid] = reasons;
    return reasons;
}

std::string Weighting::of(const Variable& field)
{
    Names parts = cellSizesOf(field);
    for (const WeightRule& rule : field.weights)
        parts.push_back(rule.reason);
    if (!field.landMask.empty())
        parts.push_back(field.landMask.find(internalPrefix) == std::string::npos ? "only where " + field.landMask
                                                                                 : "only in the water");
    else if (std::ranges::count(field.facts, GridQuantity::Land, &GridFact::what) > 0)
        parts.emplace_back("with no mask of the land");
    return parts.empty() ? "equal" : join(parts);
}

} // namespace halocline
