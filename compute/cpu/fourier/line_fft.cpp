#include "compute/cpu/fourier/line_fft.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace halocline {
namespace {

/// Without the checks for infinities that the standard's product makes.
template <class Real>
std::complex<Real> plainProduct(const std::complex<Real>& a, const std::complex<Real>& b)
{
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// The largest factor that does not pass the square root.
Index squarestFactor(Index length)
{
    auto factor = static_cast<Index>(std::sqrt(static_cast<double>(length)));
    while (length % factor != 0)
        --factor;
    return factor;
}

template <class Real>
Index matrixLengthFor(Index length)
{
    const Index rows = squarestFactor(length);
    const bool isUseful = 2 * rows >= laneCount<Real> && length / rows <= std::max(BundleFft<Real>::longest, 8 * rows);
    return isUseful || suitsBundles<Real>(length, 1) ? length : smoothLength(2 * length - 1);
}

} // namespace

RootsOfUnity::RootsOfUnity(Index order)
    : m_fineBits(std::bit_width(static_cast<std::uint64_t>(order)) / 2)
{
    for (Index power = 0; power < Index{1} << m_fineBits; ++power)
        m_fine.push_back(rootOfUnity(power, order));
    for (Index power = 0; power < order; power += std::ssize(m_fine))
        m_coarse.push_back(rootOfUnity(power, order));
}

std::complex<double> RootsOfUnity::operator[](Index power) const
{
    return plainProduct(m_coarse[power >> m_fineBits], m_fine[power & ((Index{1} << m_fineBits) - 1)]);
}

template <class Real>
LineFft<Real>::LineFft(Index length)
    : m_length(length)
    , m_matrixLength(matrixLengthFor<Real>(length))
    , m_rows(squarestFactor(m_matrixLength))
    , m_columns(m_matrixLength / m_rows)
    , m_down(m_rows)
    , m_across(m_columns)
    , m_roots(m_matrixLength)
    , m_laneTwiddles(m_rows)
{
    for (Index row = 0; row < m_rows; ++row) {
        for (Index lane = 0; lane < laneCount<Real>; ++lane) {
            const Complex twiddle(m_roots[row * lane % m_matrixLength]);
            m_laneTwiddles[row].re[lane] = twiddle.real();
            m_laneTwiddles[row].im[lane] = twiddle.imag();
        }
    }
    if (m_matrixLength != m_length)
        planChirp();
}

template <class Real>
void LineFft<Real>::planChirp()
{
    const RootsOfUnity roots(2 * m_length);
    std::vector<Complex> impulse(m_matrixLength);
    m_chirp.reserve(m_length);
    for (Index i = 0, square = 0; i < m_length; square = (square + 2 * i++ + 1) % (2 * m_length)) {
        m_chirp.emplace_back(roots[square]);
        impulse[i] = impulse[(m_matrixLength - i) % m_matrixLength]
            = Complex(std::conj(roots[square]) / static_cast<double>(m_matrixLength));
    }
    Work work;
    m_filter.resize(m_matrixLength);
    runAsMatrix(impulse.data(), m_filter.data(), work);
}

/// Calls `use(first column, count, tile, stride)` for each tile of neighbouring columns, once they are transformed.
template <class Real>
template <class Use>
void LineFft<Real>::transformColumns(const BundleFft<Real>& fft, const Complex* matrix, Index columns, Work& work,
                                     Use use) const
{
    constexpr Index lanes = laneCount<Real>;
    constexpr Index ahead = 8;
    const Index rows = std::ssize(fft.places());
    const Index stride = fft.room() | 1;
    const Index bundles = std::clamp<Index>(4096 / stride, 1, 4);
    work.tile.resize(std::max(std::ssize(work.tile), bundles * stride));
    for (Index first = 0; first < columns; first += bundles * lanes) {
        const Index count = std::min(bundles * lanes, columns - first);
        for (Index row = 0; row < rows; ++row) {
            for (Index column = first; row + ahead < rows && column < first + count; column += lanes)
                __builtin_prefetch(matrix + (row + ahead) * columns + column, 0, 2);
            m_ops.unzip(matrix + row * columns + first, count, false, &work.tile[row], stride);
        }
        for (Index bundle = 0; bundle * lanes < count; ++bundle)
            fft.run(&work.tile[bundle * stride]);
        use(first, count, work.tile.data(), stride);
    }
}

/// The first step leaves the matrix transposed, so that the second works on columns too, and ends with the bins in
/// order.
template <class Real>
void LineFft<Real>::runAsMatrix(const Complex* in, Complex* out, Work& work) const
{
    constexpr Index lanes = laneCount<Real>;
    work.factors.resize(m_rows);
    transformColumns(m_down, in, m_columns, work, [&](Index first, Index count, Bundle<Real>* tile, Index stride) {
        for (Index column = first; column < first + count; column += lanes, tile += stride) {
            for (Index row = 0; row < m_rows; ++row)
                work.factors[row] = Complex(m_roots[row * column]);
            m_ops.twiddle(tile, m_down.places(), m_laneTwiddles.data(), work.factors.data());
            m_ops.spread(tile, m_down.places(), std::min(lanes, first + count - column), out + column * m_rows, m_rows);
        }
    });
    transformColumns(m_across, out, m_rows, work, [&](Index first, Index count, Bundle<Real>* tile, Index stride) {
        for (Index bin = 0; bin < m_columns; ++bin)
            m_ops.zip[0](tile + m_across.places()[bin], stride, count, false, out + bin * m_rows + first);
    });
}

template <class Real>
void LineFft<Real>::run(const Complex* in, Complex* out, Work& work) const
{
    if (m_chirp.empty())
        return runAsMatrix(in, out, work);
    auto& [values, bins] = work.padded;
    values.assign(m_matrixLength, Complex());
    bins.resize(m_matrixLength);
    std::transform(m_chirp.begin(), m_chirp.end(), in, values.begin(), plainProduct<Real>);
    runAsMatrix(values.data(), bins.data(), work);
    std::ranges::transform(bins, m_filter, bins.begin(), plainProduct<Real>);
    runAsMatrix(bins.data(), values.data(), work);
    // An inverse transform is a forward one read backwards.
    out[0] = values[0];
    std::transform(m_chirp.begin() + 1, m_chirp.end(), values.rbegin(), out + 1, plainProduct<Real>);
}

template class LineFft<float>;
template class LineFft<double>;

} // namespace halocline
