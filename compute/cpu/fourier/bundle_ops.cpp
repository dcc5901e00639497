#include "compute/cpu/fourier/bundle_ops.h"

#include "compute/cpu/targets.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/fourier/bundle_ops.cpp"
#include <hwy/foreach_target.h>

#include "compute/cpu/fourier/registers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Sums are taken in runs of this length, which bounds their rounding.
constexpr Index run = 64;

template <class Real>
HWY_INLINE void add(Bundle<Real>& total, const Lanes<Real>& re, const Lanes<Real>& im)
{
    total.re += re;
    total.im += im;
}

template <class Real>
HWY_INLINE void keepLargest(Lanes<Real>& largest, const Lanes<Real>& value)
{
    const Lanes<Real> magnitude = value > -value ? value : -value;
    largest = largest > magnitude ? largest : magnitude;
}

template <class Real>
BundleOps<Real>::Moments measure(const typename BundleOps<Real>::Lines& lines)
{
    typename BundleOps<Real>::Moments total{};
    Lanes<Real> lever = Lanes<Real>{} - static_cast<Real>(lines.length - 1) / 2;
    for (Index first = 0; first < lines.length; first += run) {
        Bundle<Real> sum{};
        Bundle<Real> moment{};
        for (Index i = first; i < std::min(first + run, lines.length); ++i, lever += 1) {
            const Bundle<Real>& point = lines.first[i * lines.stride];
            add(sum, point.re, point.im);
            add(moment, point.re * lever, point.im * lever);
            keepLargest<Real>(total.largestMagnitude.re, point.re);
            keepLargest<Real>(total.largestMagnitude.im, point.im);
        }
        add(total.sum, sum.re, sum.im);
        add(total.aboutMiddle, moment.re, moment.im);
    }
    return total;
}

template <class Real>
Bundle<Real> shape(const typename BundleOps<Real>::Lines& given, const typename BundleOps<Real>::Shaping& shaping,
                   const Real* window, Bundle<Real>* out)
{
    const auto [lines, stride, length] = given;
    const auto [level, slope, scale] = shaping;
    Bundle<Real> total{};
    Lanes<Real> lever = Lanes<Real>{} - static_cast<Real>(length - 1) / 2;
    for (Index first = 0; first < length; first += run) {
        Bundle<Real> energy{};
        for (Index i = first; i < std::min(first + run, length); ++i, lever += 1) {
            Lanes<Real> re = (lines[i * stride].re - (level.re + slope.re * lever)) * (scale.re * window[i]);
            Lanes<Real> im = (lines[i * stride].im - (level.im + slope.im * lever)) * (scale.im * window[i]);
            // A gap would spread to the line's partner.
            out[i].re = re = scale.re != 0 ? re : 0;
            out[i].im = im = scale.im != 0 ? im : 0;
            add(energy, re * re, im * im);
        }
        add(total, energy.re, energy.im);
    }
    return total;
}

template <class Real>
Bundle<Real> dot(const Bundle<Real>* a, const Bundle<Real>* b, Index length)
{
    Bundle<Real> total{};
    for (Index first = 0; first < length; first += run) {
        Bundle<Real> sum{};
        for (Index i = first; i < std::min(first + run, length); ++i)
            add(sum, a[i].re * b[i].re, a[i].im * b[i].im);
        add(total, sum.re, sum.im);
    }
    return total;
}

/// Twice the bins of the real lines in `re` and in `im`, from a bin of their joint transform and its mirror image.
template <class Real>
HWY_INLINE std::array<Bundle<Real>, 2> separated(const Bundle<Real>& z, const Bundle<Real>& mirror)
{
    return {{{z.re + mirror.re, z.im - mirror.im}, {z.im + mirror.im, mirror.re - z.re}}};
}

/// conj(a) · b
template <class Real>
HWY_INLINE Bundle<Real> conjugateTimes(const Bundle<Real>& a, const Bundle<Real>& b)
{
    return {a.re * b.re + a.im * b.im, a.re * b.im - a.im * b.re};
}

template <class Real>
void addPower(const Bundle<Real>* a, const Bundle<Real>* b, std::span<const int> places,
              const std::array<Bundle<Real>, 3>& given, Bundle<Real>* sums)
{
    const auto [ofA, ofB, ofBoth] = given;
    const std::size_t bins = places.size() / 2 + 1;
    for (std::size_t k = 0; k < bins; ++k) {
        const int mirror = places[k == 0 ? 0 : places.size() - k];
        const auto [p, q] = separated(a[places[k]], a[mirror]);
        add(sums[k], ofA.re * conjugateTimes(p, p).re, ofA.im * conjugateTimes(q, q).re);
        if (!b)
            continue;
        const auto [r, s] = separated(b[places[k]], b[mirror]);
        add(sums[bins + k], ofB.re * conjugateTimes(r, r).re, ofB.im * conjugateTimes(s, s).re);
        add(sums[2 * bins + k], ofBoth.re * conjugateTimes(p, r).re, ofBoth.im * conjugateTimes(q, s).re);
        add(sums[3 * bins + k], ofBoth.re * conjugateTimes(p, r).im, ofBoth.im * conjugateTimes(q, s).im);
    }
}

/// Where a lane finds its real part in the two vectors of `unzipped`, whose quarters hold `each` numbers.
template <bool reversed, int lanes, int lane, int each = lanes / 4>
constexpr int realPlace
    = lane / each % 2 * lanes + lane / (2 * each) * 2 * each + 2 * (reversed ? each - 1 - lane % each : lane % each);

/// A bundle's worth of complex numbers. Shuffles are cheap only within 16 bytes, so the loads put each quarter into the
/// half where it belongs.
template <bool reversed, class Real, int... lane>
HWY_INLINE Bundle<Real> unzipped(const std::complex<Real>* values, std::integer_sequence<int, lane...>)
{
    constexpr int lanes = sizeof...(lane);
    using Quarter __attribute__((vector_size(16), aligned(sizeof(Real)), may_alias)) = Real;
    const auto* const quarters = reinterpret_cast<const Quarter*>(values);
    const Lanes<Real> low = __builtin_shufflevector(quarters[reversed ? 3 : 0], quarters[reversed ? 1 : 2], lane...);
    const Lanes<Real> high = __builtin_shufflevector(quarters[reversed ? 2 : 1], quarters[reversed ? 0 : 3], lane...);
    return {__builtin_shufflevector(low, high, realPlace<reversed, lanes, lane>...),
            __builtin_shufflevector(low, high, (realPlace<reversed, lanes, lane> + 1)...)};
}

template <bool streamed, class Real, int... lane>
HWY_INLINE void storeZipped(const Lanes<Real>& re, const Lanes<Real>& im, std::complex<Real>* out,
                            std::integer_sequence<int, lane...>)
{
    constexpr int count = sizeof...(lane);
    const Bundle<Real> zipped{__builtin_shufflevector(re, im, (lane / 2 + lane % 2 * count)...),
                              __builtin_shufflevector(re, im, ((lane + count) / 2 + lane % 2 * count)...)};
    const hn::CappedTag<Real, streamed ? count / 2 : count> tag;
    for (std::size_t i = 0; i < 2 * sizeof...(lane); i += hn::Lanes(tag)) {
        if constexpr (streamed)
            hn::Stream(hn::Load(tag, zipped.reals() + i), tag, reinterpret_cast<Real*>(out) + i);
        else
            hn::StoreU(hn::Load(tag, zipped.reals() + i), tag, reinterpret_cast<Real*>(out) + i);
    }
}

template <class Real>
using EachLane = std::make_integer_sequence<int, laneCount<Real>>;

template <class Real>
void separate(const std::complex<Real>* ahead, const std::complex<Real>* behind, Index stride, Index pairs,
              Bundle<Real>* out)
{
    constexpr int last = laneCount<Real> - 1;
    for (; pairs > 0; --pairs, ahead += stride, behind += stride) {
        __builtin_prefetch(ahead + 2 * laneCount<Real>, 0, 2);
        __builtin_prefetch(behind - 3 * laneCount<Real>, 0, 2);
        for (const Bundle<Real>& row :
             separated(unzipped<false>(ahead, EachLane<Real>()), unzipped<true>(behind - last, EachLane<Real>()))) {
            out->re = row.re;
            out++->im = row.im;
        }
    }
}

template <bool imaginary, class Real>
HWY_INLINE void addProduct(Lanes<Real>& total, const Bundle<Real>& a, const Bundle<Real>& b)
{
    total += imaginary ? conjugateTimes(a, b).im : conjugateTimes(a, b).re;
}

template <bool imaginary, class Real>
void addBins(const Bundle<Real>* a, const Bundle<Real>* b, std::span<const int> places, Index count, double* sums,
             Index stride)
{
    for (const int place : places) {
        Lanes<Real> terms{};
        addProduct<imaginary>(terms, a[place], b[place]);
        for (Index lane = 0; lane < count; ++lane)
            sums[lane] += 0.25 * terms[lane];
        sums += stride;
    }
}

template <bool imaginary, class Real>
void addRings(const Bundle<Real>* a, const Bundle<Real>* b, std::span<const std::array<int, 2>> pairs,
              const std::array<Real, laneCount<Real>>& factors, const int* slots, double* sums)
{
    constexpr Index lanes = laneCount<Real>;
    using Wide __attribute__((vector_size(lanes * sizeof(double)))) = double;
    Lanes<Real> scale;
    std::memcpy(&scale, factors.data(), sizeof scale);
    for (const auto [first, second] : pairs) {
        Lanes<Real> both{};
        addProduct<imaginary>(both, a[first], b[first]);
        addProduct<imaginary>(both, a[second], b[second]);
        // A lane past the last column holds anything, and has a factor of 0.
        const Wide terms = __builtin_convertvector(scale != 0 ? scale * both : 0, Wide);
#pragma GCC unroll 8
        for (Index lane = 0; lane < lanes; ++lane)
            sums[*slots++] += terms[lane];
    }
}

template <class Real>
void unzip(const std::complex<Real>* values, Index count, bool swapped, Bundle<Real>* out, Index stride)
{
    const auto real = swapped ? &Bundle<Real>::im : &Bundle<Real>::re;
    const auto imaginary = swapped ? &Bundle<Real>::re : &Bundle<Real>::im;
    for (; count >= laneCount<Real>; count -= laneCount<Real>, values += laneCount<Real>, out += stride) {
        const Bundle<Real> point = unzipped<false>(values, EachLane<Real>());
        out->*real = point.re;
        out->*imaginary = point.im;
    }
    for (Index lane = 0; lane < laneCount<Real> && count > 0; ++lane) {
        (out->*real)[lane] = lane < count ? values[lane].real() : 0;
        (out->*imaginary)[lane] = lane < count ? values[lane].imag() : 0;
    }
}

template <bool streamed, class Real>
void zip(const Bundle<Real>* bundles, Index stride, Index count, bool swapped, std::complex<Real>* out)
{
    const auto real = swapped ? &Bundle<Real>::im : &Bundle<Real>::re;
    const auto imaginary = swapped ? &Bundle<Real>::re : &Bundle<Real>::im;
    for (; count >= laneCount<Real>; count -= laneCount<Real>, out += laneCount<Real>, bundles += stride)
        storeZipped<streamed>(bundles->*real, bundles->*imaginary, out, EachLane<Real>());
    for (Index lane = 0; lane < count; ++lane)
        out[lane] = {(bundles->*real)[lane], (bundles->*imaginary)[lane]};
}

template <class Real>
void spread(const Bundle<Real>* bundles, std::span<const int> places, Index lines, std::complex<Real>* out,
            Index lineStride)
{
    using Unaligned __attribute__((vector_size(32), aligned(sizeof(Real)), may_alias)) = Real;
    constexpr Index lanes = laneCount<Real>;
    Index bin = 0;
    for (; bin + lanes / 2 <= std::ssize(places); bin += lanes / 2) {
        Lanes<Real> square[lanes];
#pragma GCC unroll 4
        for (Index i = 0; i < lanes / 2; ++i) {
            square[2 * i] = bundles[places[bin + i]].re;
            square[2 * i + 1] = bundles[places[bin + i]].im;
        }
        registers::transposeSquares(square);
#pragma GCC unroll 8
        for (Index line = 0; line < lanes; ++line)
            if (line < lines)
                *reinterpret_cast<Unaligned*>(out + line * lineStride + bin) = square[line];
    }
    for (; bin < std::ssize(places); ++bin)
        for (Index line = 0; line < lines; ++line)
            out[line * lineStride + bin] = {bundles[places[bin]].re[line], bundles[places[bin]].im[line]};
}

template <class Real>
void twiddle(Bundle<Real>* bundles, std::span<const int> places, const Bundle<Real>* ofLanes,
             const std::complex<Real>* ofAll)
{
    for (const int place : places) {
        const Bundle<Real> conjugate{ofLanes->re * ofAll->real() - ofLanes->im * ofAll->imag(),
                                     -(ofLanes->re * ofAll->imag() + ofLanes->im * ofAll->real())};
        const Bundle<Real> turned = conjugateTimes(conjugate, bundles[place]);
        bundles[place].re = turned.re;
        bundles[place].im = turned.im;
        ++ofLanes;
        ++ofAll;
    }
}

template <class Real>
BundleOps<Real> bundleOps()
{
    return {measure<Real>,
            shape<Real>,
            dot<Real>,
            addPower<Real>,
            separate<Real>,
            {addBins<false, Real>, addBins<true, Real>},
            {addRings<false, Real>, addRings<true, Real>},
            unzip<Real>,
            {zip<false, Real>, zip<true, Real>},
            spread<Real>,
            twiddle<Real>};
}

} // namespace
} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

template <class Real>
BundleOps<Real> BundleOps<Real>::best()
{
    HWY_EXPORT_T(choices, bundleOps<Real>);
    return HWY_DYNAMIC_DISPATCH_T(choices)();
}

template struct BundleOps<float>;
template struct BundleOps<double>;

} // namespace halocline
#endif
