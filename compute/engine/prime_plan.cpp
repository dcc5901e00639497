#include "compute/engine/prime_plan.h"

#include <algorithm>

namespace halocline {
namespace {

/// Beyond this many sums for one measure, a second read is cheaper than the registers.
constexpr double mostTerms = 32;
constexpr double notPolynomial = 1e9;

Range stencilReach(const Dimension& from, const Dimension& to, Range range)
{
    const Index shift = lowNeighbourShift(from, to);
    const Range reach{range.begin + shift, range.end + shift + 1};
    if (from.isPeriodic() && (reach.begin < 0 || reach.end > from.size))
        return {0, from.size};
    return {std::max<Index>(reach.begin, 0), std::min(reach.end, from.size)};
}

Indices stencilReach(const Dimension& from, const Dimension& to, const Indices& taken)
{
    if (!taken.isList())
        return stencilReach(from, to, taken.span());
    Shape neighbours;
    for (const Index member : taken.members())
        std::ranges::copy(
            combinedOffsets({Walk(2, member + lowNeighbourShift(from, to), 1).confined(from.size, from.isPeriodic())}),
            std::back_inserter(neighbours));
    return Indices::listing(neighbours);
}

Region meanRegion(const Node& prime, const Selection& selection, Region needed)
{
    for (std::size_t dim = 0; dim < needed.size(); ++dim) {
        if (contains(prime.axes, prime.grid[dim]->key())) {
            selection.requireDistinct(*prime.grid[dim]);
            needed[dim] = selection.on(*prime.grid[dim]);
        }
    }
    return needed;
}

/// The region of each node that the roots depend on.
std::map<NodeId, Region> neededRegions(const Graph& graph, const Selection& selection, const std::vector<Patch>& roots)
{
    std::map<NodeId, Region> regions;
    const auto need = [&](const Patch& patch) {
        Region& region = regions.try_emplace(patch.node, patch.region).first->second;
        std::ranges::transform(region, patch.region, region.begin(), united);
    };
    std::ranges::for_each(roots, need);
    // Users come after their operands, so each region is complete when it is reached.
    for (NodeId id = graph.size(); id-- > 0;) {
        const Node& node = graph[id];
        if (!regions.contains(id) || !node.hasPrime)
            continue;
        Patch patch{id, regions.at(id)};
        if (node.kind == Term::Kind::Move || node.kind == Term::Kind::Difference) {
            const int dim = findAxis(node.grid, node.axes[0]);
            patch.region[dim] = stencilReach(*graph[node.args[0]].grid[dim], *node.grid[dim], patch.region[dim]);
            need({node.args[0], patch.region});
            continue;
        }
        patch = node.stage() ? operandPatch(*node.stage(), patch.region) : patch;
        for (const NodeId arg : node.args) {
            need(patchWithin(graph, patch, arg));
            if (node.kind == Term::Kind::Prime)
                need(patchWithin(graph, {id, meanRegion(node, selection, patch.region)}, arg));
        }
    }
    return regions;
}

bool isAbout(const Node& prime, const Names& over)
{
    return std::ranges::all_of(prime.grid, [&](const Dimension* dim) {
        return dim->size == 1 || contains(prime.axes, dim->key()) == contains(over, dim->key());
    });
}

/// An upper bound on the number of terms of a node, given those of its operands. 1 means free of unknown means.
double termsOf(const Node& node, const std::vector<double>& terms, bool meanIsKnown, const Names& over)
{
    const bool plainOperands = std::ranges::all_of(node.args, [&](NodeId arg) { return terms[arg] == 1; });
    if (node.kind == Term::Kind::Prime && !meanIsKnown)
        return plainOperands && isAbout(node, over) ? 2 : notPolynomial;
    if (plainOperands)
        return 1;
    const double first = terms[node.args[0]];
    if (node.kind == Term::Kind::Move || node.kind == Term::Kind::Difference)
        return contains(over, node.axes[0]) ? first : 2 * first - 1;
    switch (node.op) {
    case Op::Add:
    case Op::Subtract: return first + terms[node.args[1]] - 1;
    case Op::Multiply: return first * terms[node.args[1]];
    case Op::Divide: return terms[node.args[1]] == 1 ? first : notPolynomial;
    default: return notPolynomial;
    }
}

std::vector<double> termCounts(const Graph& graph, const KnownMeans& known, const Names& over)
{
    std::vector<double> terms;
    terms.reserve(graph.size());
    for (NodeId id = 0; id < graph.size(); ++id)
        terms.push_back(std::min(termsOf(graph[id], terms, known.contains(id), over), notPolynomial));
    return terms;
}

} // namespace

Patch patchWithin(const Graph& graph, const Patch& outer, NodeId node)
{
    Patch patch{node, {}};
    for (const Dimension* dim : graph[node].grid)
        patch.region.push_back(dim->size == 1 ? Indices(Range{0, 1})
                                              : outer.region[findAxis(graph[outer.node].grid, dim->key())]);
    return patch;
}

Patch operandPatch(const Stage& stage, const Region& wanted)
{
    Patch patch{stage.args[0], {}};
    for (const Dimension* dim : stage.from)
        patch.region.push_back(stage.taken.contains(dim->key()) ? stage.taken.at(dim->key())
                                                                : wanted[findAxis(stage.to, dim->key())]);
    return patch;
}

std::vector<Patch> innermostPrimes(const Graph& graph, const Selection& selection, const KnownMeans& known,
                                   const std::vector<Patch>& roots)
{
    const std::vector<double> terms = termCounts(graph, known, {});
    std::vector<Patch> primes;
    for (const auto& [id, region] : neededRegions(graph, selection, roots)) {
        const Node& node = graph[id];
        const bool innermost = std::ranges::all_of(node.args, [&](NodeId arg) { return terms[arg] == 1; });
        if (node.kind == Term::Kind::Prime && !known.contains(id) && innermost)
            primes.push_back({id, meanRegion(node, selection, region)});
    }
    return primes;
}

bool fitsOnePass(const Graph& graph, const KnownMeans& known, const std::vector<Measure>& measures)
{
    return std::ranges::all_of(measures, [&](const Measure& measure) {
        const std::vector<double> terms = termCounts(graph, known, measure.over);
        const auto isPlain = [&](NodeId node) { return node == noNode || terms[node] == 1; };
        const auto isSmall = [&](NodeId node) { return terms[node] <= mostTerms; };
        return isSmall(measure.patch.node) && std::ranges::all_of(measure.companions, isSmall) && isPlain(measure.keep)
               && (!measure.extremes || isPlain(measure.patch.node));
    });
}

} // namespace halocline
