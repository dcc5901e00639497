#include "compute/cpu/fourier/row_spectra.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

/// Before the first pair's spectrum, since a bundle of mirror images may start before a row does.
constexpr Index margin = 16;

} // namespace

template <class Real>
RowFft<Real>::RowFft(Index width, Index rows, std::span<const double> window, LastLineFft& plans)
    : width(width)
    , rows(rows)
    , window(window.begin(), window.end())
{
    if (suitsBundles<Real>(width, rows / 2))
        bundled.emplace(width);
    else
        alone = &plans.plan<Real>(width);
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
double RowSpectra<Real>::transform(std::span<const RowShape<Real>> rows, Lookahead& ahead)
{
    const Index step = m_fft.bundled ? Bundle<Real>::realLines : 2;
    double energy = 0;
    for (Index first = 0; first < m_fft.rows; first += step) {
        const auto some = rows.subspan(first, std::min(step, m_fft.rows - first));
        energy += m_fft.bundled ? transformBundle(some, first, ahead) : transformPair(some, first);
    }
    return energy;
}

template <class Real>
double RowSpectra<Real>::transformBundle(std::span<const RowShape<Real>> rows, Index first, Lookahead& ahead)
{
    constexpr Index lanes = laneCount<Real>;
    const Index width = m_fft.width;
    typename BundleOps<Real>::Shaping shaping{};
    for (Index lane = 0; const RowShape<Real>& row : rows) {
        shaping.level.reals()[lane] = row.level + row.slope * static_cast<Real>(width - 1) / 2;
        shaping.slope.reals()[lane] = row.slope;
        shaping.scale.reals()[lane++] = row.scale;
    }
    // Half of them at a time, since rows whose length is a power of two compete for the same cache sets.
    for (Index lane = 0; lane < std::ssize(rows); lane += lanes)
        m_lineOps.transpose(rows[lane].values, std::min(lanes, std::ssize(rows) - lane), width, width,
                            m_line[0].reals() + lane, 2 * lanes);
    const Bundle<Real> energies = m_ops.shape({m_line.data(), 1, width}, shaping, m_fft.window.data(), m_line.data());
    m_fft.bundled->run(m_line.data(), ahead);
    m_ops.separateAcross(m_line.data(), m_fft.bundled->places(), &m_byBins[first], m_stride);
    return std::accumulate(energies.reals(), energies.reals() + 2 * lanes, 0.0);
}

template <class Real>
double RowSpectra<Real>::transformPair(std::span<const RowShape<Real>> rows, Index first)
{
    const RowShape<Real> second = rows.size() > 1 ? rows[1] : RowShape<Real>{rows[0].values, 0, 0, 0};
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
