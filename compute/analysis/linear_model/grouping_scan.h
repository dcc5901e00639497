#pragma once

#include "compute/analysis/linear_model/voxel_maps.h"

namespace halocline {

struct GroupingPeak {
    VoxelTest test;
    double strength = -1; ///< −log10 p
    Index cell = 0; ///< Of the domain.
};

struct ScanOutcome {
    std::vector<GroupingPeak> peaks;
    std::optional<NullMaxima> maxima; ///< Over all voxels and all groupings.
};

/// The covariates, blocks and samples that many groupings share. It tests nothing. Gives `result` the method and its
/// remarks. Throws Error and UsageError.
TestDesign sharedDesignOf(const SampleTables& tables, const Request& request, const std::string& quantity,
                          Result& result);

/// Keeps the most significant grouping at each voxel, and the peak of each grouping. Memory grows with the sum of
/// their numbers, not the product. Each rearrangement moves the samples of all groupings alike.
ScanOutcome scanGroupings(const SampleTables& tables, const TestDesign& shared,
                          const std::optional<Rearrangements>& rearrangements, VoxelStream& stream, VoxelMaps& maps,
                          Names& warnings);

} // namespace halocline
