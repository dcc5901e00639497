#include "compute/engine/blocks.h"

#include "compute/engine/domain_array.h"
#include "compute/engine/merges.h"
#include "compute/engine/planner.h"

#include <algorithm>
#include <boost/scope/scope_exit.hpp>
#include <deque>

namespace halocline {
namespace {

Index workingMemory(const Engine& engine)
{
    constexpr Index least = Index{256} << 10;
    return std::max(engine.memoryLimit() / 2, least);
}

/// Those of the first field, so that a compressed chunk is not inflated for block after block.
Granules granulesOf(const Node& node, const Patch& patch, const Domain& domain)
{
    Granules granules{Shape(domain.axes.size(), 1), Shape(domain.axes.size())};
    if (node.fields.empty())
        return granules;
    const Variable& field = *node.fields.front();
    const Shape stored = field.source->granule();
    for (std::size_t dim = 0; dim < field.dims.size(); ++dim) {
        const std::string key = field.dims[dim].key();
        if (const int axis = domain.find(key); axis >= 0 && !domain.axes[axis].listed) {
            const Index start = field.dims[dim].halo.low + patch.region[findAxis(node.grid, key)].at(0);
            granules.extents[axis] = stored[field.storageAxis(dim)];
            granules.phases[axis] = start % granules.extents[axis];
        }
    }
    return granules;
}

std::vector<Box> blocksOf(const Node& node, const Patch& patch, Domain domain, Index mostCells)
{
    for (Domain::Axis& axis : domain.axes)
        if (axis.use != Use::Keep)
            axis.extent = 1;
    const Granules granules = granulesOf(node, patch, domain);
    return slabsOf(domain.shape(), planSlabShape(domain, {mostCells, mostCells, mostCells, granules.extents}),
                   granules);
}

Region regionOf(const Box& block, const Domain& domain, const Grid& grid, Region region)
{
    for (std::size_t dim = 0; dim < grid.size(); ++dim)
        if (const int axis = domain.find(grid[dim]->key()); axis >= 0 && domain.axes[axis].use == Use::Keep)
            region[dim] = region[dim].sliced(block[axis]);
    return region;
}

/// Within a block, a process works alone, and its passes report a share of the progress.
void forEachOwnBlock(Job& job, const std::vector<Box>& blocks, const std::function<void(const Box&)>& visit)
{
    const std::vector<Box> own = ownShare(*job.team, blocks);
    const Job whole = job;
    const boost::scope::scope_exit restore([&] {
        job.team = whole.team;
        job.progress = whole.progress;
    });
    double done = 0;
    job.team = &Team::alone();
    job.progress = [&](double) { whole.report(done / static_cast<double>(own.size())); };
    for (const Box& block : own) {
        visit(block);
        ++done;
    }
}

} // namespace

bool fitsOneBlock(const Engine& engine, double bytes)
{
    return bytes <= static_cast<double>(workingMemory(engine));
}

BlockResults computeInBlocks(Engine& engine, const Graph& graph, const BlockPlan& plan,
                             const std::function<BlockValues(const Region&)>& compute)
{
    const Domain domain = Domain::of(graph, plan.patch, plan.consumed);
    const Index cells = domain.cellCount();
    BlockResults results;
    if (cells == 1 || fitsOneBlock(engine, static_cast<double>(cells) * static_cast<double>(plan.bytesPerCell))) {
        BlockValues whole = compute(plan.patch.region);
        for (Values& values : whole.arrays)
            results.arrays.push_back(memorySource(std::move(values), plan.shape));
        results.sums = std::move(whole.sums);
        return results;
    }

    const Room room = roomFor(engine, 8 * static_cast<double>(product(plan.shape)) * static_cast<double>(plan.arrays));
    std::deque<DomainArray> arrays;
    Merges merges{bySum(results.sums)};
    while (arrays.size() < plan.arrays)
        merges.push_back(byCollecting(
            arrays.emplace_back(domain, DomainArray::Covers::Cells, Scalar::Float64, room, product(plan.shape) / cells)
                .sink()));

    constexpr Index largestBlock = Index{256} << 20;
    const Node& node = graph[plan.patch.node];
    const Grid grid = node.grid;
    const Index mostCells = std::max<Index>(std::min(workingMemory(engine), largestBlock) / plan.bytesPerCell, 1);
    forEachOwnBlock(engine.job(), blocksOf(node, plan.patch, domain, mostCells), [&](const Box& block) {
        BlockValues part = compute(regionOf(block, domain, grid, plan.patch.region));
        for (std::size_t i = 0; i < arrays.size(); ++i)
            arrays[i].takeFromGrid(block, std::move(part.arrays[i]));
        results.sums.resize(part.sums.size());
        std::ranges::transform(results.sums, part.sums, results.sums.begin(), std::plus{});
    });
    mergeOver(*engine.job().team, merges);
    for (DomainArray& array : arrays)
        results.arrays.push_back(array.finish(plan.shape));
    return results;
}

} // namespace halocline
