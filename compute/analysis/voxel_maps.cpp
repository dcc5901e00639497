#include "compute/analysis/voxel_maps.h"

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
    const std::vector<double> found = slab.engine.device().groupStatistics(task, slab.engine.job());
    std::vector<Index> some;
    for (Index voxel = 0; voxel < std::ssize(slab.voxels); ++voxel) {
        const auto at = [&](AnovaOutput output) { return found[output * slab.voxels.size() + voxel]; };
        set(slab.voxels[voxel], {at(AnovaF), at(AnovaDf1), at(AnovaDf2), at(AnovaEta2)});
        mean[slab.voxels[voxel]] = at(AnovaMean);
        if (at(AnovaCount) > 0 && at(AnovaCount) < static_cast<double>(task.samples.size()))
            some.push_back(voxel);
    }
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
