#pragma once

#include "compute/cpu/aligned.h"
#include "compute/cpu/fourier/bundle_fft.h"
#include "compute/cpu/fourier/bundle_ops.h"

#include <memory>
#include <optional>

namespace halocline {

/// Whether complex lines that lie along memory are better transposed into bundles than taken one by one.
template <class Real>
constexpr bool suitsBundles(Index length, Index lines)
{
    return length <= 64 || (length <= 8192 && 2 * lines >= laneCount<Real>);
}

/// The powers of exp(−2πi/order), each the product of entries of two short tables.
class RootsOfUnity {
public:
    explicit RootsOfUnity(Index order);

    /// For a power below the order.
    [[nodiscard]] std::complex<double> operator[](Index power) const;

private:
    int m_fineBits;
    std::vector<std::complex<double>> m_coarse, m_fine;
};

/// An unnormalised forward transform of one dense line of any length. The line is seen as a matrix, whose columns and
/// then rows fill the lanes of bundles. Any thread may run one, with work space of its own.
template <class Real>
class LineFft {
public:
    using Complex = std::complex<Real>;

    struct Work {
        std::vector<Bundle<Real>> tile;
        std::vector<Complex> factors;
        std::array<std::vector<Complex>, 2> padded;
    };

    explicit LineFft(Index length);

    [[nodiscard]] Index length() const { return m_length; }

    /// The two must not overlap.
    void run(const Complex* in, Complex* out, Work& work) const;

private:
    void planChirp();
    void runAsMatrix(const Complex* in, Complex* out, Work& work) const;
    template <class Use>
    void transformColumns(const BundleFft<Real>& fft, const Complex* matrix, Index columns, Work& work, Use use) const;

    Index m_length;
    Index m_matrixLength; ///< More than the length where that makes no matrix.
    Index m_rows, m_columns;
    BundleFft<Real> m_down, m_across;
    BundleOps<Real> m_ops = BundleOps<Real>::best();
    RootsOfUnity m_roots;
    std::vector<Bundle<Real>> m_laneTwiddles; ///< For each row, those of the first columns.

    // A length with no two factors of a useful size becomes a convolution, as in BundleFft.
    std::vector<Complex> m_chirp, m_filter;
};

extern template class LineFft<float>;
extern template class LineFft<double>;

/// Keeps a plan from one slab to the next, since that of a long prime length takes longer to make than to run.
class LastLineFft {
public:
    template <class Real>
    const LineFft<Real>& plan(Index length)
    {
        auto& last = std::get<std::optional<LineFft<Real>>>(m_plans);
        return last && last->length() == length ? *last : last.emplace(length);
    }

private:
    std::tuple<std::optional<LineFft<float>>, std::optional<LineFft<double>>> m_plans;
};

} // namespace halocline
