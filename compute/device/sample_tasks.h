#pragma once

#include "compute/device/kernel.h"

namespace halocline {

/// A kernel with one output, whose axis `sampleAxis` runs over samples. Each combination of the others is a voxel,
/// and there is at least one other.
struct SampleKernel {
    Kernel kernel;
    std::size_t sampleAxis = 0;
    std::span<const int> samples; ///< Those that take part. Vectors over samples follow this list.
    std::span<const double> basis; ///< Orthonormal vectors that sum to 0, one after another.

    [[nodiscard]] Index voxels() const { return product(kernel.extents) / kernel.extents[sampleAxis]; }
    [[nodiscard]] Index basisRows() const { return std::ssize(basis) / std::ssize(samples); }
};

/// One-way ANOVA at every voxel, leaving out each voxel's gaps. With covariates, the basis spans those and then the
/// contrasts, and a voxel with a gap gets no F.
struct GroupTask : SampleKernel {
    std::span<const int> groupStarts; ///< Within `samples`, which are sorted by group; one more than the groups.
    Index covariates = 0;
    bool welch = false;
};

/// For each of many designs and each voxel, the share of the variance that the design explains, once the mean, the
/// basis and the design's own nuisance rows are gone: partial η². It is 0 at a voxel that is constant or has a gap.
struct ScanTask : SampleKernel {
    Index designs = 0;
    Index rows = 0; ///< Orthonormal vectors of each design.
    Index nuisanceRows = 0; ///< They come first; the others are contrasts.
    std::span<const double> coefficients; ///< By design, row and sample.

    /// Optional, where designs only regroup the samples: each one's positions sorted by group, and the groups' sizes.
    /// Adding up groups takes a third of the work of the products.
    std::span<const int> regroupings;
    Shape groupSizes;

    bool exact = true; ///< Otherwise only `peaks` is found, and within `scanTolerance`.
};

/// Of the square root of a share.
constexpr double scanTolerance = 1e-5;

struct ScanResult {
    std::vector<double> peaks; ///< The largest share of each design,
    std::vector<Index> peakVoxels; ///< and where it is.
    std::vector<double> best; ///< The largest share at each voxel,
    std::vector<Index> bestDesigns; ///< and whose it is.
};

} // namespace halocline
