#pragma once

#include "compute/analysis/linear_model/grouping_scan.h"

namespace halocline {

// Each table has a row for each peak, with its coordinates and its statistics as columns.

/// The strongest voxels of an F map that no neighbour beats, diagonal ones included. Listed points have none.
Dataset localPeaks(const Dataset& map);

/// The peak of each grouping, in the order of their table.
Dataset groupingPeaks(const std::vector<GroupingPeak>& peaks, const GroupedSamples& samples, const VoxelStream& stream,
                      const std::vector<Dimension>& axes);

} // namespace halocline
