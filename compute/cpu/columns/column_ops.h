#pragma once

#include "compute/cpu/rows/row_ops.h"

#include <array>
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

/// The rows of a matrix are made and multiplied in multiples of this.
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

    /// Turns `lanes` columns, `stride` apart, into part of each row of a panel.
    void (*transpose)(const Real* columns, Index stride, Index rows, Real* panel);

    /// For `step` columns of the panel `right`, adds their dot products with the first one, two or three `lanes` of
    /// the panel `left` to a row of `sums` each. It fetches a cache line from each row of the panel `ahead`.
    using Multiply
        = void(const Real* left, const Real* right, Index rows, double* sums, Index sumStride, const Real* ahead);
    std::array<Multiply*, 3> multiply;

    Index lanes; ///< A panel holds three times as many columns, row by row.
    Index step;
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
