#include "compute/engine/pass.h"

#include "compute/engine/staging.h"

namespace halocline {

Pass::Pass(Engine& engine, const Graph& graph, const KnownMeans& means, Domain domain)
    : m_engine(engine)
    , m_graph(graph)
    , m_means(means)
    , m_domain(std::move(domain))
{
}

Program Pass::program(const Patch& patch, const std::vector<NodeId>& outputs)
{
    const Grid& grid = m_graph[patch.node].grid;
    const AxisMaps maps = m_domain.maps(grid, patch.region);
    Lowering code = lowering();
    std::vector<ValueId> values;
    for (const NodeId node : outputs)
        values.push_back(code.lowerOn(node, grid, maps));
    return code.builder().extract(values);
}

Lowering Pass::lowering(Lowering::UnknownSource unknowns)
{
    return {m_graph, m_means, m_accesses, std::move(unknowns)};
}

void Pass::run(const PassCost& cost, const Merges& merges, const std::function<void(const Slab&)>& visit)
{
    const Stager stager = [this](const Variable& variable, const Footprint& footprint) {
        return Staging(m_engine, m_graph, m_means).compute(variable, footprint);
    };
    streamSlabs(m_engine, m_domain, m_accesses, cost, stager, visit);
    mergeOver(*job().team, merges);
}

} // namespace halocline
