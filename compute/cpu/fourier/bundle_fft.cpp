#include "compute/cpu/fourier/bundle_fft.h"

#include "compute/cpu/fourier/butterflies.h"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>

namespace halocline {
namespace {

/// Blocks of at most this many bundles stay in the L1 cache through all their passes.
constexpr Index cachedBlock = 256;

/// Empty if the length has a prime factor above 7, or is 1.
Shape radicesOf(Index length, Index widestTwiddled = 4)
{
    Shape radices;
    for (const Index radix : {7, 5, 3})
        for (; length % radix == 0; length /= radix)
            radices.push_back(radix);
    if (!std::has_single_bit(static_cast<std::uint64_t>(length)))
        return {};
    while (length > 8)
        length /= radices.emplace_back(length == 16 ? 4 : widestTwiddled);
    if (length > 1)
        radices.push_back(length);
    return radices;
}

} // namespace

Index smoothLength(Index least)
{
    const auto multipleOf
        = [least](Index odd) { return odd * static_cast<Index>(std::bit_ceil<std::uint64_t>(ceilDiv(least, odd))); };
    return std::min({multipleOf(1), multipleOf(3), multipleOf(5)});
}

std::complex<double> rootOfUnity(Index power, Index order)
{
    return std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(power % order) / static_cast<double>(order));
}

template <class Real>
BundleFft<Real>::BundleFft(Index length)
    : m_places{0}
{
    const Index smooth = length == 1 || !radicesOf(length).empty() ? length : smoothLength(2 * length - 1);
    const Butterflies<Real> butterflies = Butterflies<Real>::best();
    for (Index span = smooth; const Index radix : radicesOf(smooth, butterflies.widestTwiddled)) {
        span /= radix;
        Pass& pass = m_passes.emplace_back(Pass{radix, span, {}, butterflies.pass(radix, span > 1)});
        for (Index butterfly = 0; butterfly < span; ++butterfly)
            for (Index output = 1; output < radix; ++output)
                pass.twiddles.emplace_back(rootOfUnity(butterfly * output, radix * span));
        // Each pass sorts the bins by one more digit, from the lowest.
        const Index sorted = std::ssize(m_places);
        for (Index bin = sorted; bin < sorted * radix; ++bin)
            m_places.push_back(static_cast<int>(m_places[bin % sorted] + bin / sorted * span));
    }
    if (smooth != length)
        planChirp(length, smooth);
}

template <class Real>
void BundleFft<Real>::planChirp(Index length, Index padded)
{
    const BundleFft<double> precise(padded);
    std::vector<Bundle<double>> filter(padded);
    for (Index i = 0; i < length; ++i) {
        const std::complex<double> chirp = rootOfUnity(i * i, 2 * length);
        m_chirp.emplace_back(chirp);
        filter[i].re[0] = chirp.real() / static_cast<double>(padded);
        filter[i].im[0] = -chirp.imag() / static_cast<double>(padded);
        filter[(padded - i) % padded] = filter[i];
        // An inverse transform is a forward one read backwards.
        m_inversePlaces.push_back(static_cast<int>((padded - i) % padded));
    }
    precise.run(filter.data());
    for (const Bundle<double>& bin : filter)
        m_filter.emplace_back(bin.reals()[0], bin.reals()[laneCount<double>]);
    m_places.resize(length);
    std::iota(m_places.begin(), m_places.end(), 0);
    const Butterflies<Real> butterflies = Butterflies<Real>::best();
    for (Pass& pass : m_passes)
        pass.runBack = butterflies.passBack(pass.radix);
    m_applyFilter = butterflies.filter(m_passes.back().radix);
    m_multiply = butterflies.multiply;
}

template <class Real>
void BundleFft<Real>::runPasses(Bundle<Real>* block, std::size_t first, Lookahead& ahead) const
{
    const Pass& pass = m_passes[first];
    const Index size = pass.radix * pass.span;
    if (size <= cachedBlock) {
        for (const Pass& each : std::span(m_passes).subspan(first))
            each.run(each, block, size / (each.radix * each.span), ahead);
        return;
    }
    pass.run(pass, block, 1, ahead);
    for (Index part = 0; part < pass.radix; ++part)
        runPasses(block + part * pass.span, first + 1, ahead);
}

/// The bins are never sorted: the passes scramble them, and their transposes take them as they lie.
template <class Real>
void BundleFft<Real>::convolve(Bundle<Real>* blocks, Index count, std::size_t first, const std::complex<Real>* filter,
                               Lookahead& ahead) const
{
    const Pass& pass = m_passes[first];
    if (pass.span == 1)
        return m_applyFilter(blocks, count, filter);
    pass.run(pass, blocks, count, ahead);
    if (pass.radix * pass.span <= cachedBlock)
        convolve(blocks, count * pass.radix, first + 1, filter, ahead);
    else
        for (Index part = 0; part < pass.radix; ++part)
            convolve(blocks + part * pass.span, 1, first + 1, filter + part * pass.span, ahead);
    pass.runBack(pass, blocks, count, ahead);
}

template <class Real>
void BundleFft<Real>::run(Bundle<Real>* line, Bundle<Real>* scratch, Lookahead& ahead) const
{
    if (m_passes.empty())
        return;
    if (m_chirp.empty())
        return runPasses(line, 0, ahead);
    m_multiply(line, m_places.data(), m_chirp, scratch);
    std::fill(scratch + m_chirp.size(), scratch + m_filter.size(), Bundle<Real>());
    convolve(scratch, 1, 0, m_filter.data(), ahead);
    m_multiply(scratch, m_inversePlaces.data(), m_chirp, line);
}

template class BundleFft<float>;
template class BundleFft<double>;

} // namespace halocline
