#include "compute/engine/lowering.h"

namespace halocline {

AxisMaps narrowed(const Grid& outer, const AxisMaps& maps, const Grid& inner)
{
    AxisMaps result;
    for (const Dimension* dim : inner)
        result.push_back(dim->size == 1 ? AxisMap{-1, Walk(1, 0, 0)} : maps[findAxis(outer, dim->key())]);
    return result;
}

AxisMaps keptByMean(const Node& prime, const AxisMaps& maps)
{
    AxisMaps kept;
    for (std::size_t dim = 0; dim < maps.size(); ++dim)
        if (!contains(prime.axes, prime.grid[dim]->key()))
            kept.push_back(maps[dim]);
    return kept;
}

Lowering::Lowering(const Graph& graph, const KnownMeans& means, AccessTable& accesses, UnknownSource unknowns)
    : m_graph(graph)
    , m_means(means)
    , m_accesses(accesses)
    , m_unknowns(std::move(unknowns))
{
}

ValueId Lowering::lowerOn(NodeId node, const Grid& grid, const AxisMaps& maps)
{
    return lower(node, narrowed(grid, maps, m_graph[node].grid));
}

ValueId Lowering::lower(NodeId node, const AxisMaps& maps)
{
    return lowerForSum(node, maps, {});
}

// An explicit stack, because a chain of thousands of operations is a legal formula.
ValueId Lowering::lowerForSum(NodeId node, const AxisMaps& maps, const Names& summed)
{
    const Site root{node, maps, noValue, summed};
    std::vector<Site> pending{root};
    while (!pending.empty()) {
        const Site site = pending.back();
        std::vector<ValueId> operands;
        const std::size_t waiting = pending.size();
        for (Site& operand : operandsOf(site)) {
            const auto done = m_lowered.find(operand);
            if (done == m_lowered.end()) {
                pending.push_back(std::move(operand));
                break;
            }
            operands.push_back(done->second);
        }
        if (pending.size() == waiting) {
            m_lowered[site] = instructionFor(site, std::move(operands));
            pending.pop_back();
        }
    }
    return m_lowered.at(root);
}

std::vector<Lowering::Site> Lowering::operandsOf(const Site& site)
{
    const Node& node = m_graph[site.node];
    if (site.minus != noValue && node.kind != Term::Kind::Move)
        return {{site.node, site.maps}};
    if (node.kind == Term::Kind::Move || node.kind == Term::Kind::Difference)
        return neighboursOf(site);
    std::vector<Site> operands;
    if (node.kind != Term::Kind::Mean && node.kind != Term::Kind::Staged)
        for (const NodeId arg : node.args)
            operands.push_back({arg, narrowed(node.grid, site.maps, m_graph[arg].grid)});
    const bool scales
        = node.op == Op::Multiply && (m_graph.constantOf(node.args[0]) || m_graph.constantOf(node.args[1]));
    for (Site& operand : operands)
        operand.summed = scales || node.op == Op::Add || node.op == Op::Subtract ? site.summed : Names();
    if (node.kind == Term::Kind::Prime)
        operands[0].minus = meanOf(site.node, site.maps).reference;
    return operands;
}

std::vector<Lowering::Site> Lowering::neighboursOf(const Site& site) const
{
    const Node& node = m_graph[site.node];
    const int dim = findAxis(node.grid, node.axes[0]);
    const Dimension& from = *m_graph[node.args[0]].grid[dim];
    const bool isMove = node.kind == Term::Kind::Move;
    if (isMove && contains(site.summed, node.axes[0]) && from.isPeriodic() && from.size == node.grid[dim]->size)
        return {{node.args[0], site.maps, site.minus, site.summed}};
    std::vector<Site> pair(2, {node.args[0], site.maps, site.minus, isMove ? site.summed : Names()});
    Index shift = lowNeighbourShift(from, *node.grid[dim]);
    for (Site& neighbour : pair)
        neighbour.maps[dim].walk = site.maps[dim].walk.mapped(1, shift++).confined(from.size, from.isPeriodic());
    return pair;
}

ValueId Lowering::instructionFor(const Site& site, std::vector<ValueId> operands)
{
    const Node& node = m_graph[site.node];
    operands.resize(3, noValue);
    if (site.minus != noValue && node.kind != Term::Kind::Move)
        return m_builder.apply(Op::Subtract, operands[0], site.minus);
    switch (node.kind) {
    case Term::Kind::Constant: return m_builder.constant(*m_graph.constantOf(site.node));
    case Term::Kind::Staged:
    case Term::Kind::Array: return loadArray(*node.variable, node.component, site.maps);
    case Term::Kind::Apply: return m_builder.apply(node.op, operands[0], operands[1], operands[2]);
    case Term::Kind::Difference: return m_builder.apply(Op::Subtract, operands[1], operands[0]);
    case Term::Kind::Move:
        if (operands[1] == noValue)
            return operands[0];
        return m_builder.apply(Op::Multiply, m_builder.apply(Op::Add, operands[0], operands[1]),
                               m_builder.constant(0.5));
    case Term::Kind::Mean: {
        const Unknown mean = meanOf(node.args[0], site.maps);
        return m_builder.apply(Op::Add, mean.reference, mean.symbol);
    }
    case Term::Kind::Prime: break;
    }
    const ValueId shifted = operands[1] == noValue ? operands[0] : m_builder.apply(Op::Keep, operands[0], operands[1]);
    return m_builder.apply(Op::Subtract, shifted, meanOf(site.node, site.maps).symbol);
}

Lowering::Unknown Lowering::meanOf(NodeId prime, const AxisMaps& maps)
{
    const auto known = m_means.find(prime);
    if (known == m_means.end())
        return m_unknowns(*this, prime, maps);
    const AxisMaps kept = keptByMean(m_graph[prime], maps);
    return {loadArray(known->second.reference, 0, kept), loadArray(known->second.offset, 0, kept)};
}

ValueId Lowering::loadArray(const Variable& variable, int component, AxisMaps maps)
{
    for (std::size_t dim = 0; dim < maps.size(); ++dim)
        maps[dim].walk = maps[dim].walk.mapped(1, variable.dims[dim].halo.low);
    return load({&variable, component, std::move(maps)});
}

} // namespace halocline
