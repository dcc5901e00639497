#pragma once

#include "compute/cpu/rows/row_ops.h"

#include <cmath>
#include <span>
#include <tuple>

namespace halocline {

/// One level of a strip of columns, what is remembered of the levels before it, and where results go.
struct ColumnStep {
    Index width = 0;
    const double* a = nullptr; ///< The outputs of the kernel.
    const double* b = nullptr;
    std::array<const float*, 2> singles{}; ///< In place of either, for `interpolate` and `shift`.
    double* lastA = nullptr; ///< Both start as gaps.
    double* lastB = nullptr;
    double* out = nullptr; ///< Rows of `width`.
    Index outStride = 0;
    std::span<const double> table;
    std::array<RowCall, 2> calls; ///< Each output's share of fetching the levels ahead.

    // Only for interpolation, which fills a row with gaps when it first comes near.
    std::pair<double, double> lastRange{HUGE_VAL, -HUGE_VAL}; ///< Of `lastB`.
    Range filled;
};

/// The dot products of this many vectors with this many others fill the registers.
constexpr Index productRows = 6;
constexpr Index productColumns = 4;

/// Their length is a multiple of this.
constexpr Index productStep = 16;

/// Storing a sum costs more than a product, so each takes several at once.
constexpr Index projectedRows = 8;

/// The loops that make a matrix of one precision, and multiply it.
template <class Real>
struct MatrixOps {
    /// Stores `a` less `lastA`. Adds that to `lastB`, and `b` to `out`, unless those are null.
    void (*shift)(const ColumnStep& step, Real* shifted);

    /// Subtracts `means` from the values, and multiplies them by `scales`. A scale of 0 gives 0.
    void (*centre)(Real* values, const Real* means, const Real* scales, Index count);

    /// Adds the dot products of `productRows` vectors with `productColumns` others to `sums`, row by row.
    void (*multiply)(const Real* left, const Real* right, Index stride, Index length, double* sums, Index sumStride);
};

/// The vector loops of column work, for the best instructions that this processor has.
struct ColumnOps {
    using Step = void (*)(ColumnStep&);

    Step accumulate; ///< Adds `a` to the sums in `lastA` and stores them. `lastB` stops being a gap once `a` is none.
    Step peak;
    Step cross;
    Step interpolate;
    Step project; ///< Adds `projectedRows` rows of `a`, `outStride` apart, to each result. The table has their factors
                  ///< for each in turn.
    std::tuple<MatrixOps<float>, MatrixOps<double>> matrix;

    static ColumnOps best();
};

} // namespace halocline
