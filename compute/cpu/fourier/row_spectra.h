#pragma once

#include "compute/cpu/fourier/line_fft.h"
#include "compute/cpu/fourier/plane_ops.h"

namespace halocline {

/// How the real rows of a plane are transformed, two in each complex line. The threads share it.
template <class Real>
struct RowFft {
    RowFft(Index width, Index rows, std::span<const double> window, LastLineFft& plans);

    Index width, rows;
    std::vector<Real> window;
    std::optional<BundleFft<Real>> bundled;
    const LineFft<Real>* alone = nullptr; ///< For rows that are too long or too few for bundles.
    double windowEnergy = 0;
    std::vector<Bundle<Real>> windowBins; ///< With `bundled`: twice its spectrum, up to the last bins that are not 0.
};

/// The spectra of the rows of one plane, for one thread.
template <class Real>
class RowSpectra {
public:
    /// `columns` has room for so many bundles.
    RowSpectra(const RowFft<Real>& fft, Index room);

    /// Rows that are transformed alone give only their energy.
    ShapedSums transform(std::span<const RowShape<Real>> rows);

    /// After a bundled transform, makes it that of rows whose level is higher by `amount`.
    void raiseLevel(std::span<const RowShape<Real>> rows, double amount);

    /// What `columns` will read.
    [[nodiscard]] Lookahead lookahead(Index firstBin) const;

    /// Twice the spectrum of each row, for one bundle of bins. It is the caller's to change until the next call.
    Bundle<Real>* columns(Index firstBin);

private:
    using Complex = std::complex<Real>;

    ShapedSums transformBundle(std::span<const RowShape<Real>> rows, Index first);
    double transformPair(std::span<const RowShape<Real>> rows, Index first);

    const RowFft<Real>& m_fft;
    BundleOps<Real> m_ops = BundleOps<Real>::best();
    LineOps<Real> m_lineOps = LineOps<Real>::best();
    PlaneOps<Real> m_planeOps = PlaneOps<Real>::best();
    Index m_stride;

    std::vector<Bundle<Real>> m_columns; ///< Empty where they are worked on in place.
    std::vector<Bundle<Real>> m_line;
    std::vector<Bundle<Real>> m_byBins; ///< All the rows of one bundle of bins, then those of the next.

    AlignedVector<Complex> m_pair, m_byPairs;
    LineFft<Real>::Work m_work;
};

} // namespace halocline
