// The part of Quantities that decides which points a mean is over, and how much each counts.
#include "compute/core/scoped_value.h"
#include "compute/formula/cell_sizes.h"
#include "compute/formula/quantities.h"
#include "compute/formula/tokens.h"

#include <algorithm>
#include <set>

namespace halocline {
namespace {

bool isComparison(const Node& node)
{
    return node.op == Op::Less || node.op == Op::LessEqual || node.op == Op::Equal;
}

bool isTruth(const Graph& graph, NodeId id)
{
    // `and` and `or` are the least and the greatest of two truths, and chain to the left.
    for (; graph[id].op == Op::Min || graph[id].op == Op::Max; id = graph[id].args[0])
        if (!isTruth(graph, graph[id].args[1]))
            return false;
    return isComparison(graph[id]);
}

bool spansNoMoreThan(const Grid& inner, const Grid& outer)
{
    return std::ranges::all_of(inner, [&](const Dimension* dim) {
        const int axis = findAxis(outer, dim->key());
        return dim->size == 1 || (axis >= 0 && outer[axis]->size > 1);
    });
}

/// The largest parts of some factors that hold a field and no prime. A factor has a gap wherever one of these has, also
/// where a formula makes it.
std::vector<NodeId> partsWithoutPrimes(const Graph& graph, std::vector<NodeId> pending)
{
    std::vector<NodeId> parts;
    for (std::set<NodeId> seen; !pending.empty();) {
        const NodeId id = pending.back();
        pending.pop_back();
        const Node& node = graph[id];
        if (node.fields.empty() || !seen.insert(id).second)
            continue;
        if (!node.hasPrime)
            parts.push_back(id);
        else if (node.kind == Term::Kind::Prime)
            pending.push_back(node.args[0]);
        else if (node.kind != Term::Kind::Mean)
            pending.insert(pending.end(), node.args.begin(), node.args.end());
    }
    return parts;
}

bool spellsOut(const std::string& formula, const std::string& part)
{
    std::vector<Token> sought = tokenize(part);
    sought.pop_back();
    const std::vector<Token> tokens = tokenize(formula);
    return !std::ranges::search(tokens, sought, {}, &Token::text, &Token::text).empty();
}

} // namespace

void Quantities::warnOfCountedLand(const Variable& variable)
{
    if (!m_scope.mask.empty() || variable.auxiliary)
        return;
    if (m_scope.weights == "auto")
        m_grid.warnOfLand(variable);
    else if (!variable.landMask.empty() && !spellsOut(m_scope.weights, variable.landMask))
        m_grid.warn(
            fmt::format("--weights {} turns off the grid's land mask, so land that is stored as a number counts "
                        "unless its weight is 0. Leave it out with --mask.",
                        m_scope.weights));
}

NodeId Quantities::field(const Variable& variable, int component)
{
    const NodeId raw = m_graph.field(variable, component);
    if (m_insideGrid)
        return raw;
    warnOfCountedLand(variable);
    if (m_scope.weights != "auto" || variable.landMask.empty())
        return raw;
    const Variable* mask = m_dataset.find(variable.landMask);
    const NodeId water = mask ? m_graph.field(*mask) : ofGrid(variable.landMask);
    const NodeId masked = m_graph.apply(Op::Keep, {raw, truthOn(water, m_graph[raw].grid)});
    if (variable.closedBelow)
        m_graph.closeBelow(masked, truthOn(water, m_graph[water].grid));
    return masked;
}

NodeId Quantities::unmasked(const std::string& text)
{
    const ScopedValue inside(m_insideMask, true);
    return build(text);
}

NodeId Quantities::builtMask(const Grid& grid)
{
    if (m_scope.sampleAxis.empty() || grid.empty())
        return unmasked(m_scope.mask);
    const std::string samples = grid[std::max(findAxis(grid, m_scope.sampleAxis), 0)]->key();
    NodeId ofMeanImage = noNode;
    {
        // Definitions are built afresh, as their means are over other axes here.
        const ScopedValue over(m_scope.primeAxes, Names{samples});
        const ScopedValue built(m_built, {});
        ofMeanImage = unmasked(m_scope.mask);
    }
    if (!m_graph[ofMeanImage].hasPrime || !partsWithoutPrimes(m_graph, {ofMeanImage}).empty())
        return unmasked(m_scope.mask);
    m_masksByMeanImage = true;
    m_grid.note("The mean in the mask is the mean image, over the samples.");
    return ofMeanImage;
}

NodeId Quantities::mask(const Grid& grid, const Names& consumed)
{
    if (m_scope.mask.empty() || m_insideMask)
        return noNode;
    const NodeId truth = truthOn(builtMask(grid), grid);
    const auto isGone
        = [&](const Dimension* dim) { return !axisOf(grid, dim->key()) && contains(consumed, dim->key()); };
    return std::ranges::any_of(m_graph[truth].grid, isGone) ? noNode : placedWithin(truth, grid, m_scope.mask);
}

NodeId Quantities::condition(const std::string& text, const Grid& grid)
{
    return placedWithin(truthOn(build(text), grid), grid, text);
}

NodeId Quantities::placedWithin(NodeId id, const Grid& grid, std::string_view what)
{
    if (std::ranges::any_of(grid, &Dimension::isResampled))
        id = m_graph.place(id, grid);
    if (!spansNoMoreThan(m_graph[id].grid, grid))
        throw UsageError("'{}' varies along an axis that the quantity lacks, so it cannot be applied to it.", what);
    return m_graph.place(id, grid);
}

NodeId Quantities::truthOn(NodeId id, const Grid& grid)
{
    const Node& node = m_graph[id];
    const NodeId zero = m_graph.constant(0);
    if (m_graph.place(id, grid) == id && isTruth(m_graph, id))
        return id;
    NodeId& truth = m_truths.try_emplace({id, grid}, noNode).first->second;
    if (truth != noNode)
        return truth;
    if (isTruth(m_graph, id)) {
        std::vector<NodeId> args = node.args;
        for (NodeId& arg : args)
            arg = !isComparison(node) || isTruth(m_graph, arg) ? truthOn(arg, grid) : m_graph.place(arg, grid);
        return truth = m_graph.apply(node.op, std::move(args));
    }
    const NodeId zeroShare = m_graph.place(m_graph.apply(Op::Equal, {id, zero}), grid);
    return truth = m_graph.apply(Op::Equal, {zeroShare, zero});
}

NodeId Quantities::prime(NodeId operand, const Names& axes)
{
    if (axes.empty())
        throw UsageError("A prime is a departure from a mean, and no axis is averaged. Name the axes of that mean "
                         "with --primes-about, such as --primes-about x,y.");
    operand = resampled(operand);
    return primeOn(m_graph[operand].grid, operand, axes, {});
}

NodeId Quantities::primeOn(const Grid& grid, NodeId operand, const Names& axes, const std::vector<NodeId>& others)
{
    Term term{.kind = Term::Kind::Prime, .args = {m_graph.place(operand, grid)}, .grid = grid, .axes = axes};
    if (const NodeId kept = mask(grid, m_graph[operand].consumed); kept != noNode)
        term.args.push_back(kept);
    for (const NodeId other : others)
        if (other != operand && spansNoMoreThan(m_graph[other].grid, grid))
            term.companions.push_back(m_graph.place(other, grid));
    std::ranges::sort(term.companions);
    std::erase(term.companions, term.args[0]);
    return m_graph.prime(std::move(term));
}

/// Reaches the primes inside a power or a sign, which stay at their own location.
NodeId Quantities::withCompanions(NodeId factor, const std::vector<NodeId>& others, int depth)
{
    const Node& node = m_graph[factor];
    if (node.kind == Term::Kind::Prime)
        return primeOn(node.grid, node.args[0], node.axes, others);
    if (!node.hasPrime || node.op != Op::Multiply || depth == 0)
        return factor;
    return m_graph.apply(Op::Multiply, {withCompanions(node.args[0], others, depth - 1),
                                        withCompanions(node.args[1], others, depth - 1)});
}

/// A primed factor takes its mean where the product sits, over the points where every factor is valid.
NodeId Quantities::multiplied(std::vector<NodeId> factors, std::string_view signs)
{
    constexpr int powerDepth = 4;
    const Grid grid = m_graph.gridOf(factors);
    const std::vector<NodeId> others = partsWithoutPrimes(m_graph, factors);
    for (NodeId& factor : factors) {
        const Node& node = m_graph[factor];
        factor = node.kind == Term::Kind::Prime ? primeOn(grid, node.args[0], node.axes, others)
                                                : m_graph.place(withCompanions(factor, others, powerDepth), grid);
    }
    NodeId result = factors[0];
    for (std::size_t i = 1; i < factors.size(); ++i)
        result = m_graph.apply(signs[i] == '*' ? Op::Multiply : Op::Divide, {result, factors[i]});
    return result;
}

NodeId Quantities::weight(NodeId value, const Names& over)
{
    const Node& node = m_graph[value];
    NodeId total = noNode;
    const auto include = [&](NodeId factor, const std::string& reason) {
        if (m_graph[factor].hasPrime)
            throw UsageError("The weights {} hold a prime, whose mean would need weights itself.", reason);
        factor = placedWithin(factor, node.grid, reason);
        total = total == noNode ? factor : m_graph.apply(Op::Multiply, {total, factor});
        addOnce(m_weightReasons, reason);
    };
    if (m_scope.weights != "auto") {
        if (m_scope.weights != "none")
            include(unmasked(m_scope.weights), m_scope.weights);
        return total;
    }
    Names ofModel;
    bool isInSpace = false;
    for (const Dimension* dim : node.grid) {
        isInSpace = isInSpace || (contains(over, dim->key()) && (dim->isSpatial() || dim->isMesh));
        if (contains(over, dim->key()) && !dim->isResampled())
            ofModel.push_back(dim->key());
    }
    for (const auto& [factor, reason] : m_cellWeights.of(node, ofModel))
        include(factor, reason);
    const Dimension* z = axisOf(node.grid, "z");
    if (z && z->isResampled()
        && (m_resampling.thicknessUnder(value) != noNode
                ? isInSpace
                : z->size > 1 && z->resampled == Resampled::Levels && contains(over, "z")))
        include(thicknessOfNewLevels(value), "layer thickness");
    // A rule of the model's own cells does not hold for what a stage has made of them.
    const auto isConsumed = [&](const Dimension* dim) { return contains(node.consumed, dim->key()); };
    if (const Variable* anchor = anchorOf(node))
        for (const WeightRule& rule : anchor->weights)
            if (std::ranges::any_of(rule.axes, [&](Role role) { return contains(over, nameOf(role)); })
                && std::ranges::none_of(m_graph[ofGrid(rule.formula)].grid, isConsumed))
                include(ofGrid(rule.formula), rule.reason);
    return total;
}

NodeId Quantities::thicknessOfNewLevels(NodeId id)
{
    const Grid& grid = m_graph[id].grid;
    const Dimension* z = axisOf(grid, "z");
    if (z->resampled == Resampled::Layers) {
        const NodeId thickness = m_resampling.thicknessUnder(id);
        if (thickness == noNode)
            throw UsageError(
                "The operand is no mean over layers. Integrate along z first, and along other axes after that.");
        return m_graph.place(thickness, grid);
    }
    if (z->edges.empty() || (!Units(z->units).inMetres() && !Units(z->units).inPascals()))
        throw UsageError("Levels of {} have no thickness. Give --layers for that.", z->name);
    Values widths;
    for (Index i = 0; i < z->size; ++i)
        widths.push_back(std::abs(z->width(i)));
    return m_graph.table(z, std::move(widths), Units(z->units));
}

} // namespace halocline
