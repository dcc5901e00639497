#pragma once

#include "compute/cpu/rows/row_ops.h"

#include <complex>

namespace halocline {

/// (value − reference − level − slope · position) · window · scale
template <class Real>
struct RowShape {
    const Real* values = nullptr;
    Real reference = 0; ///< One of the values, so that taking it away keeps their small differences exact.
    Real level = 0;
    Real slope = 0;
    Real scale = 1;
};

/// The vector code around an FFT, for the best instruction set of this processor.
template <class Real>
struct LineOps {
    /// out = row − reference, where `row.a` holds floats (first entry) or doubles.
    std::array<void (*)(const RowCall& row, double reference, Real* out), 2> shift;

    /// The same, with a reference for each element.
    std::array<void (*)(const RowCall& row, const double* references, Real* out), 2> shiftEach;

    /// That for rows which lie `inBytes` apart, and whose results lie `outStride` apart.
    std::array<void (*)(const RowCall& first, Index inBytes, Index rows, const double* references, Real* out,
                        Index outStride),
               2>
        shiftRows;

    /// Of the values, each less the reference.
    double (*sum)(const Real* values, Real reference, Index count);

    /// out[column · outStride + row] = in[row · inStride + column]
    void (*transpose)(const Real* in, Index rows, Index columns, Index inStride, Real* out, Index outStride);

    /// Shapes two real rows into one complex row. Returns its energy.
    double (*pair)(RowShape<Real> a, RowShape<Real> b, const Real* window, Index count, std::complex<Real>* out);

    static LineOps best();
};

extern template struct LineOps<float>;
extern template struct LineOps<double>;

} // namespace halocline
