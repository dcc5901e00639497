#pragma once

#include "compute/cpu/fourier/bundle.h"

#include <array>
#include <complex>
#include <span>

namespace halocline {

/// The vector code around a BundleFft, for the best instruction set of this processor.
template <class Real>
struct BundleOps {
    using Point = Bundle<Real>;

    /// Real lines whose points lie `stride` bundles apart.
    struct Lines {
        const Point* first = nullptr;
        Index stride = 1;
        Index length = 0;
    };
    struct Moments {
        Point sum, aboutMiddle, largestMagnitude;
    };
    /// (value − level − slope · distance from the middle) · window · scale, or 0 where the scale is.
    struct Shaping {
        Point level, slope, scale;
    };

    Moments (*measure)(const Lines& lines);
    /// Returns the energy of `out`, which may be the lines themselves.
    Point (*shape)(const Lines& lines, const Shaping& shaping, const Real* window, Point* out);
    Point (*dot)(const Point* a, const Point* b, Index length);
    /// From the transforms of pairs of real lines, adds four times the channels of a PowerTask, each by its factor.
    /// Without `b`, there is only the first.
    void (*addPower)(const Point* a, const Point* b, std::span<const int> places, const std::array<Point, 3>& factors,
                     Point* sums);

    /// From the spectra of pairs of real rows, gives twice that of each row for one bundle of columns. `ahead` is at
    /// the first column and `behind` at its mirror image, in the first pair.
    void (*separate)(const std::complex<Real>* ahead, const std::complex<Real>* behind, Index stride, Index pairs,
                     Point* out);
    /// For each place, adds a quarter of conj(a) · b in `count` lanes to the next row of sums. The first entry takes
    /// the real part, and the second the imaginary one.
    std::array<void (*)(const Point* a, const Point* b, std::span<const int> places, Index count, double* sums,
                        Index stride),
               2>
        addBins;
    /// Likewise adds that of each pair of places, by the lane's factor, to the lane's next slot.
    std::array<void (*)(const Point* a, const Point* b, std::span<const std::array<int, 2>> pairs,
                        const std::array<Real, laneCount<Real>>& factors, const int* slots, double* sums),
               2>
        addRings;

    /// Complex numbers to bundles that lie `stride` apart, and back. With the parts swapped both times, a forward
    /// transform is an inverse one.
    void (*unzip)(const std::complex<Real>* values, Index count, bool swapped, Point* out, Index stride);
    /// The second entry writes past the cache, which saves reading what is overwritten. It needs `out` to lie on 16
    /// bytes, and `hwy::FlushStream` before another thread reads.
    std::array<void (*)(const Point* bundles, Index stride, Index count, bool swapped, std::complex<Real>* out), 2> zip;

    /// Makes a dense line of each of the first lanes, from the bundles at these places.
    void (*spread)(const Point* bundles, std::span<const int> places, Index lines, std::complex<Real>* out,
                   Index lineStride);
    /// Multiplies the bundle at each place by one factor for each lane, and by one for them all.
    void (*twiddle)(Point* bundles, std::span<const int> places, const Point* ofLanes, const std::complex<Real>* ofAll);

    static BundleOps best();
};

extern template struct BundleOps<float>;
extern template struct BundleOps<double>;

} // namespace halocline
