#include "compute/cpu/fourier/row_spectra.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

/// Before the first pair's spectrum, since a bundle of mirror images may start before a row does.
constexpr Index margin = 16;

/// A bundle's worth of the first rows, supposing that they are evenly spaced.
template <class Real>
Lookahead lookaheadOf(std::span<const RowShape<Real>> rows, Index width)
{
    constexpr Index bytes = sizeof(Real);
    if (rows.size() < 2)
        return {};
    return {reinterpret_cast<const char*>(rows[0].values), width * bytes, (rows[1].values - rows[0].values) * bytes,
            std::min(std::ssize(rows), Bundle<Real>::realLines)};
}

/// A window that is a sum of a few cosines has only so many bins.
template <class Real>
std::vector<Bundle<Real>> binsOf(std::span<const double> window)
{
    constexpr Index lanes = laneCount<Real>;
    const BundleFft<double> fft(std::ssize(window));
    std::vector<Bundle<double>> line(fft.room());
    for (std::size_t i = 0; i < window.size(); ++i)
        line[i].re[0] = 2 * window[i];
    fft.run(line.data());
    const auto binAt
        = [&](Index bin) { return std::complex(line[fft.places()[bin]].re[0], line[fft.places()[bin]].im[0]); };
    Index last = std::ssize(window) / 2;
    while (last > 0 && std::abs(binAt(last)) < 1e-15 * std::abs(binAt(0)))
        --last;
    std::vector<Bundle<Real>> bins(last / lanes + 1);
    for (Index bin = 0; bin <= last; ++bin) {
        bins[bin / lanes].re[bin % lanes] = static_cast<Real>(binAt(bin).real());
        bins[bin / lanes].im[bin % lanes] = static_cast<Real>(binAt(bin).imag());
    }
    return bins;
}

} // namespace

template <class Real>
RowFft<Real>::RowFft(Index width, Index rows, std::span<const double> window, LastLineFft& plans)
    : width(width)
    , rows(rows)
    , window(window.begin(), window.end())
{
    if (!suitsBundles<Real>(width, rows / 2)) {
        alone = &plans.plan<Real>(width);
        return;
    }
    bundled.emplace(width);
    windowEnergy = std::inner_product(window.begin(), window.end(), window.begin(), 0.0);
    windowBins = binsOf<Real>(window);
}

template <class Real>
RowSpectra<Real>::RowSpectra(const RowFft<Real>& fft, Index room)
    : m_fft(fft)
    , m_stride(fft.bundled ? ceilDiv(fft.rows, Bundle<Real>::realLines) * Bundle<Real>::realLines + 1
                           : paddedLength(fft.width + margin))
    , m_columns(fft.bundled && room <= m_stride ? 0 : room)
{
    if (fft.bundled) {
        m_line.resize(fft.bundled->room());
        m_byBins.resize(ceilDiv(fft.width / 2 + 1, laneCount<Real>) * m_stride);
    } else {
        m_pair.resize(m_stride);
        m_byPairs.resize(margin + ceilDiv(fft.rows, 2) * m_stride);
    }
}

template <class Real>
ShapedSums RowSpectra<Real>::transform(std::span<const RowShape<Real>> rows)
{
    ShapedSums sums;
    for (Index first = 0; first < m_fft.rows; first += m_fft.bundled ? Bundle<Real>::realLines : 2) {
        if (m_fft.bundled)
            sums += transformBundle(rows.subspan(first), first);
        else
            sums.energy += transformPair(rows.subspan(first), first);
    }
    return sums;
}

/// Shaping fetches the places that the spectra go to, and the transform fetches the next rows.
template <class Real>
ShapedSums RowSpectra<Real>::transformBundle(std::span<const RowShape<Real>> rows, Index first)
{
    constexpr Index bytes = sizeof(Bundle<Real>);
    const auto own = rows.first(std::min(std::ssize(rows), Bundle<Real>::realLines));
    const Lookahead targets{reinterpret_cast<const char*>(&m_byBins[first]), Bundle<Real>::realLines * bytes,
                            m_stride * bytes, std::ssize(m_byBins) / m_stride};
    const ShapedSums sums = m_planeOps.shapeRows(own, m_fft.window, m_line.data(), targets);
    Lookahead ahead = lookaheadOf(rows.subspan(own.size()), m_fft.width);
    m_fft.bundled->run(m_line.data(), ahead);
    m_planeOps.separateAcross(m_line.data(), m_fft.bundled->places(), &m_byBins[first], m_stride);
    return sums;
}

template <class Real>
void RowSpectra<Real>::raiseLevel(std::span<const RowShape<Real>> rows, double amount)
{
    for (Index bundle = 0; bundle < std::ssize(m_fft.windowBins); ++bundle) {
        for (Bundle<Real>* bins = &m_byBins[bundle * m_stride]; const RowShape<Real>& row : rows) {
            const auto factor = static_cast<Real>(amount * row.scale);
            bins->re -= m_fft.windowBins[bundle].re * factor;
            bins++->im -= m_fft.windowBins[bundle].im * factor;
        }
    }
}

template <class Real>
Lookahead RowSpectra<Real>::lookahead(Index firstBin) const
{
    if (!m_fft.bundled)
        return {};
    return {reinterpret_cast<const char*>(&m_byBins[firstBin / laneCount<Real> * m_stride]),
            m_fft.rows * Index{sizeof(Bundle<Real>)}, 0, 1};
}

template <class Real>
double RowSpectra<Real>::transformPair(std::span<const RowShape<Real>> rows, Index first)
{
    const RowShape<Real> second = rows.size() > 1 ? rows[1] : RowShape<Real>{.values = rows[0].values, .scale = 0};
    const double energy = m_lineOps.pair(rows[0], second, m_fft.window.data(), m_fft.width, m_pair.data());
    Complex* const spectrum = &m_byPairs[margin + first / 2 * m_stride];
    m_fft.alone->run(m_pair.data(), spectrum, m_work);
    // Bin 0 is its own mirror image.
    spectrum[m_fft.width] = spectrum[0];
    return energy;
}

template <class Real>
Bundle<Real>* RowSpectra<Real>::columns(Index firstBin)
{
    if (m_columns.empty())
        return &m_byBins[firstBin / laneCount<Real> * m_stride];
    if (m_fft.bundled)
        std::copy_n(&m_byBins[firstBin / laneCount<Real> * m_stride], m_fft.rows, m_columns.data());
    else
        m_ops.separate(&m_byPairs[margin + firstBin], &m_byPairs[margin + m_fft.width - firstBin], m_stride,
                       ceilDiv(m_fft.rows, 2), m_columns.data());
    return m_columns.data();
}

template struct RowFft<float>;
template struct RowFft<double>;
template class RowSpectra<float>;
template class RowSpectra<double>;

} // namespace halocline
