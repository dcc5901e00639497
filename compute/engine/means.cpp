#include "compute/engine/means.h"

#include "compute/engine/moment_pass.h"
#include "compute/engine/prime_plan.h"

#include <algorithm>

namespace halocline {
namespace {

const double* tableValues(const Variable& table)
{
    return reinterpret_cast<const double*>(table.source->resident());
}

} // namespace

Variable meanTable(const Node& prime, const Box& region, Values values)
{
    Box kept;
    for (std::size_t dim = 0; dim < region.size(); ++dim)
        if (!contains(prime.axes, prime.grid[dim]->key()))
            kept.push_back(region[dim]);
    Variable table = makeVariable("", memorySource(std::move(values), shapeOf(kept)));
    for (std::size_t dim = 0; dim < kept.size(); ++dim)
        table.dims[dim].halo.low = -kept[dim].begin;
    return table;
}

Means::Means(Engine& engine, Quantities& quantities, const Selection& selection)
    : m_engine(engine)
    , m_quantities(quantities)
    , m_graph(quantities.graph())
    , m_selection(selection)
{
}

std::vector<Statistics> Means::measure(const std::vector<Measure>& measures)
{
    std::vector<Patch> roots;
    for (const Measure& measure : measures) {
        roots.push_back(measure.patch);
        for (const NodeId companion : measure.companions)
            roots.push_back(patchWithin(m_graph, measure.patch, companion));
        if (measure.keep != noNode)
            roots.push_back(patchWithin(m_graph, measure.patch, measure.keep));
    }
    while (!fitsOnePass(m_graph, m_known, measures))
        read({}, innermostPrimes(m_graph, m_selection, m_known, roots));
    return read(measures, innermostPrimes(m_graph, m_selection, m_known, roots));
}

void Means::resolve(const std::vector<Patch>& roots)
{
    for (std::vector<Patch> primes; !(primes = innermostPrimes(m_graph, m_selection, m_known, roots)).empty();)
        read({}, primes);
}

Measure Means::meanOf(const Patch& prime)
{
    const Node& node = m_graph[prime.node];
    return {.patch = prime,
            .over = node.axes,
            .weight = m_quantities.weight(prime.node, node.axes),
            .companions = node.companions};
}

std::vector<Statistics> Means::read(const std::vector<Measure>& measures, const std::vector<Patch>& primes)
{
    std::vector<Measure> all = measures;
    for (const Patch& prime : primes)
        all.push_back(meanOf(prime));
    std::deque<Pass> passes;
    std::vector<std::pair<Pass*, std::size_t>> places;
    for (const Measure& measure : all) {
        const Domain domain = Domain::of(m_graph, measure.patch, measure.over);
        const auto shared
            = std::ranges::find_if(passes, [&](Pass& pass) { return pass.context.domain.absorb(domain); });
        Pass& pass = shared != passes.end() ? *shared
                                            : passes.emplace_back(MomentContext{m_graph, m_selection, m_known, domain});
        places.emplace_back(&pass, pass.measures.size());
        pass.measures.push_back(&measure);
    }
    for (Pass& pass : passes)
        pass.moments = sumMoments(m_engine, pass.context, pass.measures);
    for (std::size_t i = measures.size(); i < all.size(); ++i)
        learnMean(*places[i].first, all[i], places[i].first->moments.measures[places[i].second]);
    std::vector<Statistics> results;
    results.reserve(measures.size());
    for (std::size_t i = 0; i < measures.size(); ++i)
        results.push_back(
            finish(*places[i].first, all[i], std::move(places[i].first->moments.measures[places[i].second])));
    return results;
}

/// A prime sums to zero, so its symbol is the sum of the shifted values over the sum of the weights.
void Means::learnMean(const Pass& pass, const Measure& measure, const Moments::Sums& sums)
{
    const int symbol = sums.terms.rbegin()->first.at(0);
    Values offsets = sums.terms.at({});
    std::ranges::transform(offsets, sums.weight, offsets.begin(), std::divides{});
    const auto table = [&](Values cells) {
        return meanTable(m_graph[measure.patch.node], measure.patch.region,
                         inOwnOrder(pass, measure.patch, std::move(cells)));
    };
    m_known[measure.patch.node] = {table(pass.moments.references[symbol]), table(std::move(offsets))};
}

Values Means::symbolValues(const Pass& pass, int symbol) const
{
    const Domain& domain = pass.context.domain;
    const auto& [prime, maps] = pass.context.symbols[symbol];
    const KnownMean& mean = m_known.at(prime);
    const Shape strides = denseStrides(mean.offset.source->shape());
    std::vector<Walk> walks;
    for (const Domain::Axis& axis : domain.axes)
        walks.emplace_back(axis.use == Use::Keep ? axis.extent : 1, 0, 0);
    const AxisMaps kept = keptByMean(m_graph[prime], maps);
    for (std::size_t dim = 0; dim < kept.size(); ++dim) {
        const Walk walk = kept[dim].walk.mapped(strides[dim], mean.offset.dims[dim].halo.low * strides[dim]);
        (kept[dim].axis < 0 ? walks.emplace_back() : walks[kept[dim].axis]) = walk;
    }
    const std::vector<Index> own = combinedOffsets(walks);
    Values values = pass.moments.references[symbol];
    for (std::size_t cell = 0; cell < values.size(); ++cell)
        values[cell] = (tableValues(mean.reference)[own[cell]] - values[cell]) + tableValues(mean.offset)[own[cell]];
    return values;
}

Statistics Means::finish(const Pass& pass, const Measure& measure, Moments::Sums sums) const
{
    Values mean = std::move(sums.terms.extract(Monomial()).mapped());
    for (auto& [monomial, term] : sums.terms) {
        for (const int symbol : monomial)
            std::ranges::transform(term, symbolValues(pass, symbol), term.begin(), std::multiplies{});
        std::ranges::transform(mean, term, mean.begin(), std::plus{});
    }
    std::ranges::transform(mean, sums.weight, mean.begin(),
                           [](double sum, double weight) { return weight == 0 ? gap : sum / weight; });
    for (std::size_t cell = 0; cell < sums.min.size(); ++cell)
        if (sums.min[cell] > sums.max[cell])
            sums.min[cell] = sums.max[cell] = gap;
    const auto ordered = [&](Values& cells) { return inOwnOrder(pass, measure.patch, std::move(cells)); };
    return {ordered(mean), ordered(sums.min), ordered(sums.max), ordered(sums.count)};
}

Values Means::inOwnOrder(const Pass& pass, const Patch& patch, Values cells) const
{
    if (cells.empty())
        return cells;
    return gathered(std::move(cells), pass.context.domain.cellWalks(m_graph[patch.node].grid, patch.region));
}

} // namespace halocline
