#include "compute/cpu/fourier/butterflies.h"

#include "compute/cpu/targets.h"

#include <array>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/fourier/butterflies.cpp"
#include <hwy/foreach_target.h>

#include "compute/cpu/fourier/registers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

using registers::Held;

/// a · exp(−2πi·eighths/8), for 0 to 3 eighths.
template <class Real>
HWY_INLINE Held<Real> turned(const Held<Real>& a, std::size_t eighths)
{
    constexpr Real root = std::numbers::sqrt2_v<Real> / 2;
    switch (eighths) {
    case 1: return (a.timesMinusI() + a) * root;
    case 2: return a.timesMinusI();
    case 3: return (a.timesMinusI() - a) * root;
    default: return a;
    }
}

/// Inputs j and radix − j share their cosines and their sines.
template <std::size_t radix, class Real, class Input>
HWY_INLINE std::array<Held<Real>, radix> oddDft(const Input* in, Index stride)
{
    std::array<Held<Real>, radix> out;
    out[0] = Held<Real>::of(in[0]);
#pragma GCC unroll 8
    for (std::size_t k = 1; 2 * k < radix; ++k) {
        auto even = Held<Real>::of(in[0]);
        Held<Real> odd{};
#pragma GCC unroll 8
        for (std::size_t j = 1; 2 * j < radix; ++j) {
            // Unrolled, these are constants.
            const double angle = 2 * std::numbers::pi * static_cast<double>(j * k % radix) / radix;
            const auto ahead = Held<Real>::of(in[j * stride]);
            const auto behind = Held<Real>::of(in[(radix - j) * stride]);
            even = even + (ahead + behind) * static_cast<Real>(__builtin_cos(angle));
            odd = odd + (ahead - behind) * static_cast<Real>(__builtin_sin(angle));
            out[0] = k == 1 ? out[0] + (ahead + behind) : out[0];
        }
        out[k] = even + odd.timesMinusI();
        out[radix - k] = even - odd.timesMinusI();
    }
    return out;
}

/// Unrolls to straight code on registers.
template <std::size_t radix, class Real, class Input>
HWY_INLINE std::array<Held<Real>, radix> dft(const Input* in, Index stride)
{
    if constexpr (radix % 2 == 1) {
        return oddDft<radix, Real>(in, stride);
    } else {
        const auto even = dft<radix / 2, Real>(in, 2 * stride);
        const auto odd = dft<radix / 2, Real>(in + stride, 2 * stride);
        std::array<Held<Real>, radix> out;
#pragma GCC unroll 8
        for (std::size_t k = 0; k < radix / 2; ++k) {
            out[k] = even[k] + turned(odd[k], k * 8 / radix);
            out[k + radix / 2] = even[k] - turned(odd[k], k * 8 / radix);
        }
        return out;
    }
}

template <std::size_t radix, bool twiddled, class Real>
HWY_INLINE void butterfly(Bundle<Real>* point, Index span, const std::complex<Real>* twiddles)
{
    const auto out = dft<radix, Real>(point, span);
#pragma GCC unroll 8
    for (std::size_t k = 0; k < radix; ++k)
        (twiddled && k > 0 ? out[k] * twiddles[k - 1] : out[k]).store(point[k * span]);
}

/// The transpose of a twiddled butterfly: the same factors come first.
template <std::size_t radix, class Real>
HWY_INLINE void butterflyBack(Bundle<Real>* point, Index span, const std::complex<Real>* twiddles)
{
    std::array<Held<Real>, radix> in{Held<Real>::of(*point)};
#pragma GCC unroll 8
    for (std::size_t k = 1; k < radix; ++k)
        in[k] = Held<Real>::of(point[k * span]) * twiddles[k - 1];
    const auto out = dft<radix, Real>(in.data(), 1);
#pragma GCC unroll 8
    for (std::size_t k = 0; k < radix; ++k)
        out[k].store(point[k * span]);
}

template <std::size_t radix, bool twiddled, class Real, bool back = false>
void runPass(const typename BundleFft<Real>::Pass& pass, Bundle<Real>* block, Index count, Lookahead& shared)
{
    Lookahead ahead = shared;
    const Index span = twiddled ? pass.span : 1;
    const std::complex<Real>* const first = pass.twiddles.data();
    for (; count > 0; --count, block += radix * span) {
        const std::complex<Real>* twiddles = first;
        for (Bundle<Real>* point = block; point < block + span; ++point, twiddles += radix - 1) {
            ahead.step<(radix + 1) / 3>();
            if constexpr (back)
                butterflyBack<radix>(point, span, twiddles);
            else
                butterfly<radix, twiddled>(point, span, twiddles);
        }
    }
    shared = ahead;
}

template <std::size_t radix, class Real>
void runFilter(Bundle<Real>* block, Index count, const std::complex<Real>* filter)
{
    for (; count > 0; --count, block += radix, filter += radix) {
        auto bins = dft<radix, Real>(block, 1);
#pragma GCC unroll 8
        for (std::size_t k = 0; k < radix; ++k)
            bins[k] = bins[k] * filter[k];
        const auto out = dft<radix, Real>(bins.data(), 1);
#pragma GCC unroll 8
        for (std::size_t k = 0; k < radix; ++k)
            out[k].store(block[k]);
    }
}

template <class Real>
auto choosePassBack(Index radix)
{
    switch (radix) {
    case 3: return &runPass<3, true, Real, true>;
    case 4: return &runPass<4, true, Real, true>;
    case 5: return &runPass<5, true, Real, true>;
    default: return &runPass<8, true, Real, true>;
    }
}

template <class Real>
auto chooseFilter(Index radix)
{
    switch (radix) {
    case 2: return &runFilter<2, Real>;
    case 4: return &runFilter<4, Real>;
    default: return &runFilter<8, Real>;
    }
}

template <class Real>
auto choosePass(Index radix, bool twiddled)
{
    switch (radix) {
    case 2: return &runPass<2, false, Real>;
    case 3: return &runPass<3, true, Real>;
    case 4: return twiddled ? &runPass<4, true, Real> : &runPass<4, false, Real>;
    case 5: return &runPass<5, true, Real>;
    case 7: return &runPass<7, true, Real>;
    default: return twiddled ? &runPass<8, true, Real> : &runPass<8, false, Real>;
    }
}

template <class Real>
void multiply(const Bundle<Real>* in, const int* places, std::span<const std::complex<Real>> factors, Bundle<Real>* out)
{
    for (const std::complex<Real>& factor : factors)
        (Held<Real>::of(in[*places++]) * factor).store(*out++);
}

template <class Real>
Butterflies<Real> butterflies()
{
    return {choosePass<Real>, choosePassBack<Real>, chooseFilter<Real>, multiply<Real>, registers::parts == 1 ? 8 : 4};
}

} // namespace
} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

template <class Real>
Butterflies<Real> Butterflies<Real>::best()
{
    HWY_EXPORT_T(choices, butterflies<Real>);
    return HWY_DYNAMIC_DISPATCH_T(choices)();
}

template struct Butterflies<float>;
template struct Butterflies<double>;

} // namespace halocline
#endif
