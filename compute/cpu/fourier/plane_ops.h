#pragma once

#include "compute/cpu/fourier/bundle.h"
#include "compute/cpu/fourier/line_ops.h"
#include "compute/cpu/rows/lookahead.h"

#include <span>

namespace halocline {

/// Sums over rows that were shaped.
struct ShapedSums {
    double energy = 0;
    double plain = 0; ///< Of the values, each less its reference.
    double overlap = 0; ///< Of each shaped value times its window and scale.

    ShapedSums& operator+=(const ShapedSums& other)
    {
        return *this = {energy + other.energy, plain + other.plain, overlap + other.overlap};
    }
};

/// The vector code on each side of the transforms of a plane's rows, for the best instruction set of this processor.
template <class Real>
struct PlaneOps {
    using Point = Bundle<Real>;

    /// Shapes at most `Point::realLines` rows into one line of bundles.
    ShapedSums (*shapeRows)(std::span<const RowShape<Real>> rows, std::span<const Real> window, Point* out,
                            Lookahead ahead);

    /// From the transforms of pairs of real rows, gives twice that of each row, with a bin in each lane. The rows of
    /// one bundle of bins lie together, and those of the next `stride` further on.
    void (*separateAcross)(const Point* bundles, std::span<const int> places, Point* out, Index stride);

    static PlaneOps best();
};

extern template struct PlaneOps<float>;
extern template struct PlaneOps<double>;

} // namespace halocline
