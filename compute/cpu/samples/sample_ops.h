#pragma once

#include "compute/cpu/rows/row_ops.h"
#include "compute/device/sample_tasks.h"

namespace halocline {

/// A panel holds the unit residuals of `panelBytes` worth of voxels for each sample. That of a few hundred samples
/// stays in the L1 cache while every design passes over it.
constexpr Index panelBytes = 96;

template <class Number>
constexpr Index panelWidth = panelBytes / sizeof(Number);

/// Designs to pass over a panel: rows of coefficients, or else regroupings of the samples.
template <class Real>
struct PanelDesigns {
    Index samples = 0;
    Index rows = 0;
    Index nuisanceRows = 0;
    const Real* coefficients = nullptr; ///< By design, row and sample.
    const int* regroupings = nullptr; ///< Each design's positions, sorted by group.
    std::span<const Index> groupSizes; ///< Empty unless the designs are regroupings.
};

/// For each voxel of a panel, its squared dot products with one design, summed over each kind of row.
template <class Real, Index width = panelWidth<Real>>
struct PanelSquares {
    std::array<Real, width> effect, nuisance;

    [[nodiscard]] Real share(Index voxel) const
    {
        return 1 - nuisance[voxel] > 1e-9 ? effect[voxel] / (1 - nuisance[voxel]) : 0;
    }
};

using FourRows = std::array<const void*, 4>;

/// The vector code of F maps, for the best instruction set of this processor.
struct SampleOps {
    /// Adds four rows, less `first`, to the sums and the squares. Each is in floats (first entry) or doubles.
    /// The `next` four are fetched meanwhile. `lacksZero` is cleared where a value is 0.
    std::array<void (*)(const FourRows& rows, const FourRows& next, Index count, const double* first, double* sums,
                        double* squares, double* lacksZero),
               2>
        addFour;

    /// One result for each design of `range`. Regroupings leave `nuisance` as it is. A panel of shorts takes only
    /// those, and has a last row of totals.
    void (*squaresOfFloats)(const PanelDesigns<float>& designs, const float* panel, Range range,
                            PanelSquares<float>* out);
    void (*squaresOfDoubles)(const PanelDesigns<double>& designs, const double* panel, Range range,
                             PanelSquares<double>* out);
    void (*squaresOfShorts)(const PanelDesigns<float>& designs, const std::int16_t* panel, Range range,
                            PanelSquares<float, panelWidth<std::int16_t>>* out);

    /// Adds the values of some rows that are no gaps, each less the first valid one of its voxel. Likewise for floats
    /// and for doubles.
    std::array<void (*)(std::span<const void* const> rows, Index count, double* first, double* counts, double* sums,
                        double* squares, double* lacksZero),
               2>
        addValid;

    /// The products of one row of each of some designs with a panel, over some of its samples. The designs are `rows`
    /// apart, in their coefficients and in the panel's widths of the outcome.
    void (*products)(const PanelDesigns<double>& designs, Index count, Range samples, const double* panel, double* out);

    static SampleOps best();
};

} // namespace halocline
