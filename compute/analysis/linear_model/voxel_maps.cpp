#include "compute/analysis/linear_model/voxel_maps.h"

#include "compute/core/parallel.h"
#include "compute/device/anova.h"

namespace halocline {

VoxelMaps::VoxelMaps(Index voxels)
    : f(voxels, gap)
    , df1(f)
    , df2(f)
    , eta2(f)
    , mean(f)
{
}

void VoxelMaps::set(Index voxel, const VoxelTest& test)
{
    f[voxel] = test.f;
    df1[voxel] = test.df1;
    df2[voxel] = test.df2;
    eta2[voxel] = test.eta2;
}

std::vector<Index> VoxelMaps::take(const VoxelSlab& slab, const GroupTask& task)
{
    const Index count = std::ssize(slab.voxels);
    const BlockPool::Block block = slab.engine.device().hostBlock(8 * count * anovaOutputs);
    auto* const found = reinterpret_cast<double*>(block.get());
    slab.engine.device().groupStatistics(task, found, slab.engine.job());
    const std::array maps{std::pair{&f, AnovaF}, std::pair{&df1, AnovaDf1}, std::pair{&df2, AnovaDf2},
                          std::pair{&eta2, AnovaEta2}, std::pair{&mean, AnovaMean}};
    inParallel(slab.engine.job(), count, 8192, [&](Index first, Index end) {
        for (const auto& [map, output] : maps)
            for (Index voxel = first; voxel < end; ++voxel)
                (*map)[slab.voxels[voxel]] = found[output * count + voxel];
    });
    std::vector<Index> some;
    const double* const counts = found + AnovaCount * count;
    for (Index voxel = 0; voxel < count; ++voxel)
        if (counts[voxel] > 0 && counts[voxel] < static_cast<double>(task.samples.size()))
            some.push_back(voxel);
    partial += std::ssize(some);
    return some;
}

void VoxelMaps::share(Team& team)
{
    for (Values* map : {&f, &df1, &df2, &eta2, &mean, &best})
        team.combine(*map, Team::Combine::Largest);
    partial = static_cast<Index>(team.sum(static_cast<double>(partial)));
}

} // namespace halocline
