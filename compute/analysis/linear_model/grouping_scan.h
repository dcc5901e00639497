#pragma once

#include "compute/analysis/linear_model/grouped_samples.h"
#include "compute/analysis/linear_model/voxel_maps.h"

namespace halocline {

struct GroupingPeak {
    VoxelTest test;
    double strength = -1; ///< −log10 p
    Index voxel = 0; ///< Among the cells of the domain.
};

/// Keeps the most significant grouping at each voxel, and the peak of each grouping. Memory grows with the sum of
/// their numbers, not the product. Adds its warnings to `warnings`.
std::vector<GroupingPeak> scanGroupings(const GroupedSamples& samples, VoxelStream& stream, VoxelMaps& maps,
                                        Names& warnings);

} // namespace halocline
