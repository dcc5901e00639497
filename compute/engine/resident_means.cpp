#include "compute/engine/resident_means.h"

#include "compute/engine/means.h"
#include "compute/engine/prime_plan.h"
#include "compute/engine/slab.h"

#include <algorithm>

namespace halocline {

ResidentMeans::ResidentMeans(Engine& engine, Quantities& quantities, std::map<const Variable*, Residence> fields,
                             const std::vector<Patch>& patches, const Names& over)
    : m_engine(engine)
    , m_quantities(quantities)
    , m_fields(std::move(fields))
{
    for (std::vector<Patch> primes; !(primes = innermostPrimes(quantities.graph(), {}, m_known, patches)).empty();) {
        std::vector<Mean> means;
        for (const Patch& prime : primes)
            means.push_back(meanOfPrime(prime, m_known));
        addPasses(std::move(means));
    }
    std::vector<Mean> means;
    for (const Patch& patch : patches) {
        const Index cells = Domain::of(quantities.graph(), patch, over).cellCount();
        means.push_back({patch, over, {}, m_results.emplace_back(std::make_shared<Values>(cells))});
    }
    addPasses(std::move(means));
}

/// The reference is the whole mean, which `update` renews, and the offset stays 0.
ResidentMeans::Mean ResidentMeans::meanOfPrime(const Patch& prime, KnownMeans& known)
{
    const Node& node = m_quantities.graph()[prime.node];
    const auto values = std::make_shared<Values>(Domain::of(m_quantities.graph(), prime, node.axes).cellCount());
    const KnownMean& mean = known[prime.node]
        = {meanTable(node, prime.region, *values), meanTable(node, prime.region, *values)};
    const Buffer onDevice = m_engine.device().upload(Buffer(values, values->data()), 8 * std::ssize(*values));
    m_fields[&mean.reference] = {onDevice.get(), denseStrides(mean.reference.source->shape())};
    return {{node.args[0], prime.region}, node.axes, node.companions, values, {}, onDevice};
}

void ResidentMeans::addPasses(std::vector<Mean> means)
{
    const auto first = std::ssize(m_passes);
    for (Mean& mean : means) {
        const Domain domain = Domain::of(m_quantities.graph(), mean.patch, mean.over);
        const auto shared = std::find_if(m_passes.begin() + first, m_passes.end(),
                                         [&](const Pass& pass) { return pass.domain.axes == domain.axes; });
        (shared == m_passes.end() ? m_passes.emplace_back(domain) : *shared).means.push_back(std::move(mean));
    }
    std::for_each(m_passes.begin() + first, m_passes.end(), [&](Pass& pass) { prepare(pass); });
}

/// Each mean has two outputs: the weighted sum of its valid values, and the sum of their weights.
void ResidentMeans::prepare(Pass& pass)
{
    const Graph& graph = m_quantities.graph();
    for (const Mean& mean : pass.means)
        if (!graph[mean.patch.node].consumed.empty())
            throw UsageError("A profiler takes no function that works along an axis, such as integral.");
    AccessTable accesses;
    Lowering lowering(graph, m_known, accesses);
    ProgramBuilder& code = lowering.builder();
    std::vector<ValueId> outputs;
    for (Mean& mean : pass.means) {
        const Grid& grid = graph[mean.patch.node].grid;
        const AxisMaps maps = pass.domain.maps(grid, mean.patch.region);
        const NodeId weights = m_quantities.weight(mean.patch.node, mean.over);
        const ValueId weight = weights == noNode ? code.constant(1) : lowering.lowerOn(weights, grid, maps);
        ValueId value = code.apply(Op::Multiply, lowering.lower(mean.patch.node, maps), weight);
        for (const NodeId companion : mean.companions)
            value = code.apply(Op::IfValid, lowering.lowerOn(companion, grid, maps), value, code.constant(gap));
        for (const ValueId term : {value, weight})
            outputs.push_back(code.apply(Op::IfValid, value, term, code.constant(0)));
        mean.cells = combinedOffsets(pass.domain.cellWalks(grid, mean.patch.region));
    }
    pass.program = code.extract(outputs);

    ReduceTask task;
    task.kernel = {&pass.program, {}, pass.domain.shape()};
    task.reductions.assign(outputs.size(), Reduction::Sum);
    task.reduced = pass.domain.marks(Use::Reduce);
    for (const int slot : pass.program.sources) {
        const Access& access = accesses.all()[slot];
        const auto& [data, strides] = residenceOf(*access.variable);
        task.kernel.operands.push_back(bindStored(access, wholeBox(pass.domain.shape()), data,
                                                  wholeFootprint(access.variable->source->shape()), strides));
    }
    pass.sums.resize(outputs.size() * pass.domain.cellCount());
    pass.replay = m_engine.device().prepare(task, m_engine.job());
}

/// Tables of weights and coordinates go to the device once.
const Residence& ResidentMeans::residenceOf(const Variable& variable)
{
    if (!m_fields.contains(&variable)) {
        const ArraySource& source = *variable.source;
        m_tables.push_back(m_engine.device().upload(Buffer(variable.source, source.resident()), source.bytes()));
        m_fields[&variable] = {m_tables.back().get(), denseStrides(source.shape())};
    }
    return m_fields.at(&variable);
}

void ResidentMeans::update()
{
    for (Pass& pass : m_passes) {
        pass.replay(pass.sums, m_engine.job());
        const Index cells = pass.domain.cellCount();
        const double* sums = pass.sums.data();
        for (const Mean& mean : pass.means) {
            std::ranges::transform(mean.cells, mean.values->begin(), [&](Index cell) {
                return sums[cells + cell] == 0 ? gap : sums[cell] / sums[cells + cell];
            });
            if (mean.onDevice)
                m_engine.device().uploadAgain(mean.onDevice, mean.values->data(), 8 * std::ssize(*mean.values));
            sums += 2 * cells;
        }
    }
}

} // namespace halocline
