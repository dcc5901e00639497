#pragma once

#include "compute/cpu/fourier/bundle_fft.h"

namespace halocline {

/// The vector code of BundleFft, for the best instruction set of this processor.
template <class Real>
struct Butterflies {
    using Pass = BundleFft<Real>::Pass;

    /// Radices 3, 4, 5, 7 and 8; and, with no twiddles, 2 too.
    decltype(Pass::run) (*pass)(Index radix, bool twiddled);
    /// Radices 3, 4, 5 and 8.
    decltype(Pass::run) (*passBack)(Index radix);
    /// Radices 2, 4 and 8.
    BundleFft<Real>::Filter (*filter)(Index radix);
    BundleFft<Real>::Multiply multiply;
    Index widestTwiddled; ///< The power of two whose butterflies still fit the registers beside their twiddles.

    static Butterflies best();
};

extern template struct Butterflies<float>;
extern template struct Butterflies<double>;

} // namespace halocline
