#pragma once

#include "compute/cpu/aligned.h"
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
    std::span<const std::int16_t> groupFractions; ///< The root of the smallest size over each, in units of 2⁻¹⁵.
};

/// The screen of irregular voxels multiplies, which gains from the widest vectors.
constexpr Index screenBytes = 192;

using ScreenRow = std::array<float, screenBytes / sizeof(float)>;

/// With more, their sums do not stay in registers.
constexpr Index screenedAtOnce = 2;

/// Unit residuals in 16 bits, and the weights of their squared products with the rows of a design.
struct ScreenPanel {
    struct Term {
        Index start = 0; ///< Of its row in a design.
        Range pairs; ///< Of samples, outside which the row is 0.
        ScreenRow weight{}, perBar{};
    };

    AlignedVector<std::int16_t> pairs; ///< By pair of samples, voxel, and sample of the pair.
    std::vector<Term> terms;
    float tolerance = 0; ///< Of a product.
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
    /// those, has a last row of totals, and gives its voxels in another order.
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

    /// For each of `screenedAtOnce` designs, adds to its margins at least Σ product² · (weight + bar · perBar).
    void (*addScreened)(const ScreenPanel& panel, const std::int16_t* designs, Index designStride, const float* bars,
                        ScreenRow* margins);

    static SampleOps best();
};

} // namespace halocline
