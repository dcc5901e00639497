#pragma once

#include "compute/cpu/row_ops.h"
#include "compute/device/sample_tasks.h"

namespace halocline {

/// A panel holds the unit residuals of `panelBytes` worth of voxels for each sample. That of a few hundred samples
/// stays in the L1 cache while every design passes over it.
constexpr Index panelBytes = 96;

/// The vector code of F maps, for the best instruction set of this processor.
struct SampleOps {
    /// Adds four rows, less `first`, to the sums and the squares. Each is in floats (first entry) or doubles.
    std::array<void (*)(const std::array<const void*, 4>& rows, Index count, const double* first, double* sums,
                        double* squares),
               2>
        addFour;

    /// The shares that designs `range` explain, a panel's width for each.
    void (*sharesOfFloats)(const ScanTask& task, const float* coefficients, const float* panel, Range range,
                           float* shares);
    void (*sharesOfDoubles)(const ScanTask& task, const double* coefficients, const double* panel, Range range,
                            double* shares);

    /// Adds the values of some rows that are no gaps, each less the first valid one of its voxel. Likewise for floats
    /// and for doubles.
    std::array<void (*)(std::span<const void* const> rows, Index count, double* first, double* counts, double* sums,
                        double* squares),
               2>
        addValid;

    /// Sums a panel's rows by group, each of which is a run of `positions`. The last group gets what the others leave
    /// of the totals, which follow the rows.
    void (*sumGroups)(const float* panel, const int* positions, std::span<const int> groupStarts, float* sums);

    static SampleOps best();
};

} // namespace halocline
