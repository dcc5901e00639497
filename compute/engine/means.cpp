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

std::vector<Patch> rootsOf(const Graph& graph, const std::vector<Measure>& measures)
{
    std::vector<Patch> roots;
    for (const Measure& measure : measures) {
        roots.push_back(measure.patch);
        for (const NodeId companion : measure.companions)
            roots.push_back(patchWithin(graph, measure.patch, companion));
        if (measure.keep != noNode)
            roots.push_back(patchWithin(graph, measure.patch, measure.keep));
    }
    return roots;
}

/// Puts the values for a region at their places in its span.
Values spreadOverSpans(const Values& values, const Region& region, const Shape& spans)
{
    const Shape strides = denseStrides(spans);
    std::vector<Walk> walks;
    for (std::size_t dim = 0; dim < region.size(); ++dim)
        walks.push_back(region[dim].walk().mapped(strides[dim], -region[dim].span().begin * strides[dim]));
    Values spread(product(spans), gap);
    for (auto value = values.begin(); const Index offset : combinedOffsets(walks))
        spread[offset] = *value++;
    return spread;
}

} // namespace

Variable meanTable(const Node& prime, const Region& region, Values values)
{
    Region kept;
    Shape spans;
    for (std::size_t dim = 0; dim < region.size(); ++dim)
        if (!contains(prime.axes, prime.grid[dim]->key()))
            spans.push_back(kept.emplace_back(region[dim]).span().size());
    if (std::ranges::any_of(kept, &Indices::isList))
        values = spreadOverSpans(values, kept, spans);
    Variable table = makeVariable("", memorySource(std::move(values), spans));
    for (std::size_t dim = 0; dim < kept.size(); ++dim)
        table.dims[dim].halo.low = -kept[dim].span().begin;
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
    const std::vector<Patch> roots = rootsOf(m_graph, measures);
    while (!fitsOnePass(m_graph, m_known, measures))
        read({}, innermostPrimes(m_graph, m_selection, m_known, roots));
    return read(measures, innermostPrimes(m_graph, m_selection, m_known, roots));
}

void Means::resolve(const std::vector<Patch>& roots)
{
    for (std::vector<Patch> primes; !(primes = innermostPrimes(m_graph, m_selection, m_known, roots)).empty();)
        read({}, primes);
}

void Means::resolve(const std::vector<Measure>& measures)
{
    resolve(rootsOf(m_graph, measures));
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
    std::deque<Reading> readings;
    std::vector<std::pair<Reading*, std::size_t>> places;
    for (const Measure& measure : all) {
        const Domain domain = Domain::of(m_graph, measure.patch, measure.over);
        const auto shared
            = std::ranges::find_if(readings, [&](Reading& reading) { return reading.context.pass.absorb(domain); });
        Reading& reading = shared != readings.end()
                               ? *shared
                               : readings.emplace_back(
                                     MomentContext{m_graph, m_selection, Pass(m_engine, m_graph, m_known, domain)});
        places.emplace_back(&reading, reading.measures.size());
        reading.measures.push_back(&measure);
    }
    for (Reading& reading : readings) {
        for (const Measure& mean : std::span(all).subspan(measures.size()))
            if (mean.weight != noNode && !m_graph[mean.weight].fields.empty())
                reading.context.primeWeights[mean.patch.node] = mean.weight;
        reading.moments = sumMoments(reading.context, reading.measures);
    }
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
void Means::learnMean(const Reading& reading, const Measure& measure, const Moments::Sums& sums)
{
    const int symbol = sums.terms.rbegin()->first.at(0);
    Values offsets = sums.terms.at({});
    std::ranges::transform(offsets, sums.weight, offsets.begin(), std::divides{});
    const auto table = [&](Values cells) {
        return meanTable(m_graph[measure.patch.node], measure.patch.region,
                         inOwnOrder(reading, measure.patch, std::move(cells)));
    };
    m_known[measure.patch.node] = {table(reading.moments.references[symbol]), table(std::move(offsets))};
}

Values Means::symbolValues(const Reading& reading, int symbol) const
{
    const Domain& domain = reading.context.pass.domain();
    const auto& [prime, maps] = reading.context.symbols[symbol];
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
    Values values = reading.moments.references[symbol];
    for (std::size_t cell = 0; cell < values.size(); ++cell)
        values[cell] = (tableValues(mean.reference)[own[cell]] - values[cell]) + tableValues(mean.offset)[own[cell]];
    return values;
}

Statistics Means::finish(const Reading& reading, const Measure& measure, Moments::Sums sums) const
{
    Values mean = std::move(sums.terms.extract(Monomial()).mapped());
    for (auto& [monomial, term] : sums.terms) {
        for (const int symbol : monomial)
            std::ranges::transform(term, symbolValues(reading, symbol), term.begin(), std::multiplies{});
        std::ranges::transform(mean, term, mean.begin(), std::plus{});
    }
    std::ranges::transform(mean, sums.weight, mean.begin(),
                           [](double sum, double weight) { return weight == 0 ? gap : sum / weight; });
    for (std::size_t cell = 0; cell < sums.min.size(); ++cell)
        if (sums.min[cell] > sums.max[cell])
            sums.min[cell] = sums.max[cell] = gap;
    const auto ordered = [&](Values& cells) { return inOwnOrder(reading, measure.patch, std::move(cells)); };
    return {ordered(mean), ordered(sums.min), ordered(sums.max), ordered(sums.count)};
}

Values Means::inOwnOrder(const Reading& reading, const Patch& patch, Values cells) const
{
    if (cells.empty())
        return cells;
    return gathered(std::move(cells), reading.context.pass.domain().cellWalks(m_graph[patch.node].grid, patch.region));
}

} // namespace halocline
