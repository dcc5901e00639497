#pragma once

#include "compute/field/box.h"

#include <span>

namespace halocline {

/// One level of a strip of columns, what is remembered of the levels before it, and where results go.
struct ColumnStep {
    Index width = 0;
    const double* a = nullptr; ///< The outputs of the kernel.
    const double* b = nullptr;
    double* lastA = nullptr; ///< Both start as gaps.
    double* lastB = nullptr;
    double* out = nullptr; ///< Rows of `width`.
    Index outStride = 0;
    std::span<const double> table;
};

/// The columns of a matrix that are packed side by side, for each of its rows in turn.
constexpr Index panelWidth = 24;

/// The vector loops of column work, for the best instructions that this processor has.
struct ColumnOps {
    using Step = void (*)(const ColumnStep&);

    Step accumulate; ///< Adds `a` to the sums in `lastA` and stores them. `lastB` stops being a gap once `a` is none.
    Step peak;
    Step cross;
    Step interpolate;
    Step project; ///< Adds `a` less `lastA`, times each entry of the table, to a row of its own.
    Step shift; ///< Stores `a` less `lastA`. Adds that to `lastB`, and `b` to the row at `outStride`.

    /// Adds the product of two panels to a square of their width, which is stored by rows.
    void (*multiplyPanels)(const double* left, const double* right, Index rows, double* square);

    static ColumnOps best();
};

} // namespace halocline
