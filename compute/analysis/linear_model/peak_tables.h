#pragma once

#include "compute/analysis/linear_model/cluster_maps.h"
#include "compute/analysis/linear_model/grouping_scan.h"

namespace halocline {

// Each table has a row for each peak, with its place and its statistics as columns. The place of an oriented image's
// voxel is its world coordinates, and its indices i, j and k. The auxiliary column "voxel" has its offset in the map.

/// The strongest voxels of an F map that no neighbour beats, diagonal ones included. Listed points have none.
Dataset localPeaks(const Result& map);

Dataset clusterTable(const Result& map, const std::vector<Cluster>& clusters);

/// The peak of each grouping, in the order of their table.
Dataset groupingPeaks(const Result& map, const ScanOutcome& scan, const SampleTables& tables,
                      const VoxelStream& stream);

} // namespace halocline
