#include "compute/analysis/fourier/energy.h"

#include "compute/field/derived.h"

#include <algorithm>

namespace halocline {

Names trimToOneSize(const Graph& graph, std::vector<Study::Quantity>& quantities, const Names& along)
{
    Names notes;
    for (const std::string& key : along) {
        std::vector<Indices*> ranges;
        for (Study::Quantity& quantity : quantities)
            if (const int axis = findAxis(graph[quantity.patch.node].grid, key); axis >= 0)
                ranges.push_back(&quantity.patch.region[axis]);
        for (Indices* range : ranges) {
            if (std::ranges::none_of(ranges, [&](const Indices* other) { return other->size() == range->size() - 1; }))
                continue;
            *range = range->sliced({0, range->size() - 1});
            addOnce(
                notes,
                fmt::format("Along {}, the longer fields lose their last point, so that all have the same wavenumbers.",
                            key));
        }
    }
    return notes;
}

std::vector<Region> regionsAround(Study& study, const Patch& own, const Patch& first, const Names& consumed)
{
    const Grid& grid = study.graph()[own.node].grid;
    const Grid& wanted = study.graph()[first.node].grid;
    std::vector<Region> regions{own.region};
    for (std::size_t dim = 0; dim < grid.size(); ++dim) {
        const std::string key = grid[dim]->key();
        const int axis = findAxis(wanted, key);
        if (axis < 0 || contains(consumed, key) || study.selection().drops(key)
            || !needsMove(*grid[dim], *wanted[axis]))
            continue;
        std::vector<Region> sides;
        for (const Index side : {0, 1}) {
            Shape members = first.region[axis].members();
            for (Index& member : members)
                member = Walk(1, member + side + lowNeighbourShift(*grid[dim], *wanted[axis]), 0)
                             .confined(grid[dim]->size, grid[dim]->isPeriodic())
                             .at(0);
            const Range run{members[0], members[0] + std::ssize(members)};
            for (const Region& region : regions)
                sides.emplace_back(region)[dim] = members == indicesIn(run) ? Indices(run) : Indices::listing(members);
        }
        regions = std::move(sides);
    }
    return regions;
}

Variable energyOf(const std::vector<std::vector<Variable>>& spectra)
{
    const Variable& first = spectra[0][0];
    std::vector<Variable> terms;
    Values shares;
    for (const std::vector<Variable>& sides : spectra) {
        const auto fits = [](const Dimension& a, const Dimension& b) {
            return a.key() == b.key() && a.size == b.size && (!a.bins.areSpectral() || a.nodes == b.nodes);
        };
        if (!std::ranges::equal(first.dims, sides[0].dims, fits))
            throw UsageError("--energy adds the spectra of {} and {}, whose axes differ.", first.quantity,
                             sides[0].quantity);
        if (!first.units.empty() && !sides[0].units.empty() && Units(first.units) != Units(sides[0].units))
            throw UsageError(
                "--energy adds the spectra of {} and {}, whose units differ: {} and {}. Convert one, as si(v) does.",
                first.quantity, sides[0].quantity, first.units, sides[0].units);
        terms.insert(terms.end(), sides.begin(), sides.end());
        shares.resize(terms.size(), 0.5 / static_cast<double>(sides.size()));
    }
    Variable energy = derivedVariable("energy", terms, [shares](DerivedInput input) {
        Values sum(input.values[0].size());
        for (std::size_t term = 0; term < shares.size(); ++term)
            for (std::size_t i = 0; i < sum.size(); ++i)
                sum[i] += shares[term] * input.values[term][i];
        return sum;
    });
    energy.quantity = energy.name;
    energy.statistic = Statistic::Energy;
    energy.parseval.reset();
    if (std::ranges::any_of(terms, [&](const Variable& term) { return Units(term.units) != Units(first.units); }))
        energy.units.clear();
    return energy;
}

} // namespace halocline
