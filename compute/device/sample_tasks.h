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
};

/// For each shuffle of one design, the largest share over the voxels, as ScanTask defines it. The basis gives the
/// design's nuisance rows too. A device may screen in low precision, but the share that it gives is a float64 one.
struct ShuffleTask : SampleKernel {
    std::span<const double> contrasts; ///< Orthonormal, and orthogonal to the basis.
    std::span<const int> orders; ///< By shuffle and position: the position whose entries of the rows it takes.

    /// Optional, where there is no basis and the contrasts only tell runs of positions apart: the lengths of those.
    /// Adding up groups takes a third of the work of the products.
    Shape groupSizes;

    [[nodiscard]] Index shuffles() const { return std::ssize(orders) / std::ssize(samples); }
    [[nodiscard]] Index rows() const { return basisRows() + std::ssize(contrasts) / std::ssize(samples); }

    [[nodiscard]] const double* row(Index index) const
    {
        return index < basisRows() ? &basis[index * samples.size()]
                                   : &contrasts[(index - basisRows()) * samples.size()];
    }
};

struct ScanResult {
    std::vector<double> peaks; ///< The largest share of each design,
    std::vector<Index> peakVoxels; ///< and where it is.
    std::vector<double> best; ///< The largest share at each voxel,
    std::vector<Index> bestDesigns; ///< and whose it is.
};

} // namespace halocline
