#pragma once

#include "compute/device/anova.h"
#include "compute/device/sample_tasks.h"
#include "compute/device/slab_cache.h"

#include <cmath>

namespace halocline {

/// The text that the kernels share, which names these as they do.
namespace fitting {

using std::copysign, std::exp, std::fabs, std::log, std::log1p, std::sqrt;
constexpr double infinity = HUGE_VAL;

#include "compute/device/voxel_fit.cuh"

#include "compute/device/evidence.cuh"

} // namespace fitting

using fitting::FitKind;

/// The columns of some voxels, as `voxel_fit.cuh` describes them, in the device's own layout.
struct VoxelColumns {
    Buffer memory;
    FitKind kind = FitKind::FitComplete;
    Index voxels = 0;
    Index samples = 0;
    Index groups = 0; ///< Of Welch's test.

    [[nodiscard]] Index height() const { return samples + fitting::columnExtras + 2 * groups; }
    [[nodiscard]] Index bytes() const { return 8 * height() * voxels; }
};

/// Fits a linear model at some voxels, each on the samples that it has. The basis holds the model's orthonormal rows,
/// which need not sum to 0 here. Under Welch's test it has only the mean, and nothing is tested.
struct FitTask : SampleKernel {
    std::span<const int> listed; ///< The voxels, ascending.
    FitKind kind = FitKind::FitComplete;
    Index nuisanceRows = 0; ///< They come first.
    bool meanIsNuisance = true;
    std::span<const int> groupStarts; ///< Of Welch's test, as in GroupTask.

    [[nodiscard]] VoxelColumns columns() const
    {
        return {{}, kind, std::ssize(listed), std::ssize(samples), std::max<Index>(std::ssize(groupStarts) - 1, 0)};
    }
};

/// For each shuffle, the evidence at each of some voxels, as `evidence.cuh` defines it, in float64.
struct RefitTask {
    VoxelColumns columns;
    std::span<const double> fixedRows;
    std::span<const double> movingRows; ///< By shuffle, row and sample.
    Index rows = 0; ///< Of both sorts, in one shuffle.
    Index nuisanceRows = 0;
    double leverage = 1; ///< The largest sum of squares that the rows have at one sample.
    bool isOneSided = false; ///< Negative evidence then counts as less than none, and not by its size.

    [[nodiscard]] Index fixedCount() const { return std::ssize(fixedRows) / columns.samples; }
    [[nodiscard]] Index movingCount() const { return rows - fixedCount(); }
    [[nodiscard]] Index shuffles() const { return std::ssize(movingRows) / (movingCount() * columns.samples); }

    /// F's tail is at least (1 + df1 · F / df2)^(−df2 / 2) / √(π (df2 + 1) / 2).
    [[nodiscard]] double slack() const { return std::log(1.6 * static_cast<double>(columns.samples + 1)) / 2; }
};

} // namespace halocline
