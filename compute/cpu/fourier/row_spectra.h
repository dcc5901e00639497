#pragma once

#include "compute/cpu/fourier/line_fft.h"
#include "compute/cpu/fourier/line_ops.h"

namespace halocline {

/// How the real rows of a plane are transformed, two in each complex line. The threads share it.
template <class Real>
struct RowFft {
    RowFft(Index width, Index rows, std::span<const double> window, LastLineFft& plans);

    Index width, rows;
    std::vector<Real> window;
    std::optional<BundleFft<Real>> bundled;
    const LineFft<Real>* alone = nullptr; ///< For rows that are too long or too few for bundles.
};

/// The spectra of the rows of one plane, for one thread.
template <class Real>
class RowSpectra {
public:
    /// `columns` has room for so many bundles.
    RowSpectra(const RowFft<Real>& fft, Index room);

    /// The rows follow each other in memory. Returns their energy once shaped.
    double transform(std::span<const RowShape<Real>> rows, Lookahead& ahead);

    /// Twice the spectrum of each row, for one bundle of bins. It is the caller's to change until the next call.
    Bundle<Real>* columns(Index firstBin);

private:
    using Complex = std::complex<Real>;

    double transformBundle(std::span<const RowShape<Real>> rows, Index first, Lookahead& ahead);
    double transformPair(std::span<const RowShape<Real>> rows, Index first);

    const RowFft<Real>& m_fft;
    BundleOps<Real> m_ops = BundleOps<Real>::best();
    LineOps<Real> m_lineOps = LineOps<Real>::best();
    Index m_stride;

    std::vector<Bundle<Real>> m_columns; ///< Empty where they are worked on in place.
    std::vector<Bundle<Real>> m_line;
    std::vector<Bundle<Real>> m_byBins; ///< All the rows of one bundle of bins, then those of the next.

    AlignedVector<Complex> m_pair, m_byPairs;
    LineFft<Real>::Work m_work;
};

} // namespace halocline
