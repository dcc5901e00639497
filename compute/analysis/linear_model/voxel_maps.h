#pragma once

#include "compute/analysis/linear_model/grouped_samples.h"
#include "compute/analysis/linear_model/voxel_stream.h"
#include "compute/statistics/voxel_test.h"

namespace halocline {

/// What an F map finds at each voxel, in the order of a VoxelStream.
struct VoxelMaps {
    explicit VoxelMaps(Index voxels);

    void set(Index voxel, const VoxelTest& test);

    /// Takes the statistics of a slab from Device::groupStatistics. Returns its voxels that have some samples only.
    std::vector<Index> take(const VoxelSlab& slab, const GroupTask& task);

    /// Fills in the voxels that the others of a team have tested.
    void share(Team& team);

    Values f, df1, df2, eta2, mean;
    Values familyWiseP; ///< Empty without permutations.
    Values best; ///< With many groupings, whose test each voxel shows.
    Index partial = 0;
};

struct GroupingPeak {
    VoxelTest test;
    double strength = -1; ///< −log10 p
    Index voxel = 0;
};

/// Keeps the most significant grouping at each voxel, and the peak of each grouping. Memory grows with the sum of
/// their numbers, not the product. Adds its warnings to `result`.
std::vector<GroupingPeak> scanGroupings(const GroupedSamples& samples, VoxelStream& stream, VoxelMaps& maps,
                                        Result& result);

} // namespace halocline
