#pragma once

#include "compute/statistics/design.h"

namespace halocline {

struct VoxelTest {
    double f = gap;
    double df1 = gap;
    double df2 = gap;
    double eta2 = gap;
};

/// The test at one voxel, on the samples that have a value there. For voxels whose gaps give them a design of their
/// own.
VoxelTest testVoxel(const std::vector<double>& values, std::vector<int> groupOf, const Vectors& covariates,
                    bool welch = false);

/// What the covariates leave of the values that are there; gaps stay gaps.
std::vector<double> residualsWithGaps(const std::vector<double>& values, const Vectors& covariates);

} // namespace halocline
