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

/// With a model that leaves out the voxel's gaps.
VoxelTest testVoxel(const std::vector<double>& values, const Model& model);

/// The groups, with none for the samples whose value is a gap.
std::vector<int> wherePresent(std::vector<int> groupOf, const std::vector<double>& values);

/// What the covariates leave of the values that are there; gaps stay gaps.
std::vector<double> residualsWithGaps(const std::vector<double>& values, const Vectors& covariates);

} // namespace halocline
