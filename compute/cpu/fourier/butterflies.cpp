#include "compute/cpu/fourier/butterflies.h"

#include "compute/cpu/targets.h"

#include <array>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/fourier/butterflies.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

template <class Real>
HWY_INLINE Bundle<Real> plus(const Bundle<Real>& a, const Bundle<Real>& b)
{
    return {a.re + b.re, a.im + b.im};
}

template <class Real>
HWY_INLINE Bundle<Real> minus(const Bundle<Real>& a, const Bundle<Real>& b)
{
    return {a.re - b.re, a.im - b.im};
}

template <class Real>
HWY_INLINE Bundle<Real> times(const Bundle<Real>& a, const std::complex<Real>& factor)
{
    return {a.re * factor.real() - a.im * factor.imag(), a.re * factor.imag() + a.im * factor.real()};
}

template <class Real>
HWY_INLINE Bundle<Real> timesMinusI(const Bundle<Real>& a)
{
    return {a.im, -a.re};
}

/// a · exp(−2πi·eighths/8), for 0 to 3 eighths.
template <class Real>
HWY_INLINE Bundle<Real> turned(const Bundle<Real>& a, std::size_t eighths)
{
    constexpr Real root = std::numbers::sqrt2_v<Real> / 2;
    const Bundle<Real> b = eighths >= 2 ? timesMinusI(a) : a;
    return eighths % 2 == 0 ? b : Bundle<Real>{(b.re + b.im) * root, (b.im - b.re) * root};
}

/// Inputs j and radix − j share their cosines and their sines.
template <std::size_t radix, class Real>
HWY_INLINE std::array<Bundle<Real>, radix> oddDft(const Bundle<Real>* in, Index stride)
{
    std::array<Bundle<Real>, radix> out;
    out[0] = in[0];
#pragma GCC unroll 8
    for (std::size_t k = 1; 2 * k < radix; ++k) {
        Bundle<Real> even = in[0];
        Bundle<Real> odd{};
#pragma GCC unroll 8
        for (std::size_t j = 1; 2 * j < radix; ++j) {
            // Unrolled, these are constants.
            const double angle = 2 * std::numbers::pi * static_cast<double>(j * k % radix) / radix;
            const auto cosine = static_cast<Real>(__builtin_cos(angle));
            const auto sine = static_cast<Real>(__builtin_sin(angle));
            const Bundle<Real> sum = plus(in[j * stride], in[(radix - j) * stride]);
            const Bundle<Real> difference = minus(in[j * stride], in[(radix - j) * stride]);
            even = plus(even, {sum.re * cosine, sum.im * cosine});
            odd = plus(odd, {difference.re * sine, difference.im * sine});
            out[0] = k == 1 ? plus(out[0], sum) : out[0];
        }
        out[k] = plus(even, timesMinusI(odd));
        out[radix - k] = minus(even, timesMinusI(odd));
    }
    return out;
}

/// Unrolls to straight code on registers.
template <std::size_t radix, class Real>
HWY_INLINE std::array<Bundle<Real>, radix> dft(const Bundle<Real>* in, Index stride)
{
    if constexpr (radix % 2 == 1) {
        return oddDft<radix>(in, stride);
    } else {
        const auto even = dft<radix / 2>(in, 2 * stride);
        const auto odd = dft<radix / 2>(in + stride, 2 * stride);
        std::array<Bundle<Real>, radix> out;
#pragma GCC unroll 8
        for (std::size_t k = 0; k < radix / 2; ++k) {
            out[k] = plus(even[k], turned(odd[k], k * 8 / radix));
            out[k + radix / 2] = minus(even[k], turned(odd[k], k * 8 / radix));
        }
        return out;
    }
}

template <std::size_t radix, bool twiddled, class Real>
void runPass(const typename BundleFft<Real>::Pass& pass, Bundle<Real>* block, Index count, Lookahead& shared)
{
    Lookahead ahead = shared;
    const Index span = twiddled ? pass.span : 1;
    const std::complex<Real>* const first = pass.twiddles.data();
    for (; count > 0; --count, block += radix * span) {
        const std::complex<Real>* twiddles = first;
        for (Bundle<Real>* point = block; point < block + span; ++point, twiddles += radix - 1) {
            ahead.step();
            if constexpr (radix > 4)
                ahead.step();
            const auto out = dft<radix>(point, span);
#pragma GCC unroll 8
            for (std::size_t k = 0; k < radix; ++k) {
                const Bundle<Real> value = twiddled && k > 0 ? times(out[k], twiddles[k - 1]) : out[k];
                point[k * span].re = value.re;
                point[k * span].im = value.im;
            }
        }
    }
    shared = ahead;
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
    default: return &runPass<8, false, Real>;
    }
}

template <class Real>
void multiply(const Bundle<Real>* in, const int* places, std::span<const std::complex<Real>> factors, Bundle<Real>* out)
{
    for (const std::complex<Real>& factor : factors) {
        const Bundle<Real> value = times(in[*places++], factor);
        out->re = value.re;
        out++->im = value.im;
    }
}

template <class Real>
Butterflies<Real> butterflies()
{
    return {choosePass<Real>, multiply<Real>};
}

} // namespace
} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

template <>
Butterflies<float> Butterflies<float>::best()
{
    HWY_EXPORT_T(choices, butterflies<float>);
    return HWY_DYNAMIC_DISPATCH_T(choices)();
}

template <>
Butterflies<double> Butterflies<double>::best()
{
    HWY_EXPORT_T(choices, butterflies<double>);
    return HWY_DYNAMIC_DISPATCH_T(choices)();
}

} // namespace halocline
#endif
