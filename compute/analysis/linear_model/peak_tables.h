#pragma once

#include "compute/analysis/linear_model/voxel_maps.h"

namespace halocline {

// Each table has a row for each peak, with its coordinates and its statistics as columns.

/// The strongest voxels of an F map that no neighbour beats, diagonal ones included.
Result localPeaks(const Result& map);

/// The peak of each grouping, in the order of their table.
Result groupingPeaks(const std::vector<GroupingPeak>& peaks, const GroupedSamples& samples, const VoxelStream& stream,
                     const std::vector<ResultAxis>& axes);

} // namespace halocline
