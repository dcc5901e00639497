// A bundle as a target's registers hold it. Highway includes this once for each target, as the guard allows.
#if defined(HALOCLINE_BUNDLE_REGISTERS) == defined(HWY_TARGET_TOGGLE)
#ifdef HALOCLINE_BUNDLE_REGISTERS
#undef HALOCLINE_BUNDLE_REGISTERS
#else
#define HALOCLINE_BUNDLE_REGISTERS
#endif

#include "compute/cpu/fourier/bundle.h"

#include <array>
#include <complex>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE::registers {

/// With AVX-512 one register holds a whole bundle. Elsewhere its real and its imaginary parts take one each.
constexpr int parts = HWY_MAX_BYTES >= 64 ? 1 : 2;

template <class Real>
struct PartOf {
    using Type __attribute__((vector_size(64 / parts), may_alias)) = Real;
};

template <class Real>
using Part = PartOf<Real>::Type;

template <class Real>
constexpr int partLanes = 2 * laneCount<Real> / parts;

template <class Real>
using EachOfPart = std::make_integer_sequence<int, partLanes<Real>>;

template <class Real>
HWY_INLINE Part<Real>& partOf(Bundle<Real>& bundle, int part)
{
    return reinterpret_cast<Part<Real>*>(&bundle)[part];
}

template <class Real>
HWY_INLINE const Part<Real>& partOf(const Bundle<Real>& bundle, int part)
{
    return reinterpret_cast<const Part<Real>*>(&bundle)[part];
}

template <class Real>
struct Held {
    Part<Real> first, second; ///< The second is unused if the first holds both parts.

    HWY_INLINE static Held of(const Bundle<Real>& bundle) { return {partOf(bundle, 0), partOf(bundle, parts - 1)}; }
    HWY_INLINE static Held of(const Held& held) { return held; }

    HWY_INLINE void store(Bundle<Real>& bundle) const
    {
        partOf(bundle, 0) = first;
        if constexpr (parts == 2)
            partOf(bundle, 1) = second;
    }

    HWY_INLINE Held operator+(const Held& other) const { return {first + other.first, second + other.second}; }
    HWY_INLINE Held operator-(const Held& other) const { return {first - other.first, second - other.second}; }
    HWY_INLINE Held operator*(Real factor) const { return {first * factor, second * factor}; }

    HWY_INLINE Held operator*(const std::complex<Real>& factor) const
    {
        return *this * factor.real() - timesMinusI() * factor.imag();
    }

    [[nodiscard]] HWY_INLINE Held conjugate() const { return conjugate(EachOfPart<Real>()); }
    [[nodiscard]] HWY_INLINE Held timesMinusI() const { return swapped(EachOfPart<Real>()).conjugate(); }

private:
    /// A product, which fuses with the sum that follows it.
    template <int... lane>
    [[nodiscard]] HWY_INLINE Held conjugate(std::integer_sequence<int, lane...>) const
    {
        return {first * Part<Real>{(lane < laneCount<Real> ? 1 : -1)...}, -second};
    }

    template <int... lane>
    [[nodiscard]] HWY_INLINE Held swapped(std::integer_sequence<int, lane...>) const
    {
        if constexpr (parts == 2)
            return {second, first};
        else
            return {__builtin_shufflevector(first, first, (lane ^ laneCount<Real>)...), second};
    }
};

/// Within each 16 bytes of the vectors, the lower or the upper elements of `a` and `b` in turn.
template <int upper, int side, class Vector, int... lane>
HWY_INLINE void interleave(const Vector& a, const Vector& b, Vector& out, std::integer_sequence<int, lane...>)
{
    constexpr int count = sizeof...(lane);
    out = __builtin_shufflevector(a, b,
                                  (lane / side * side + upper * side / 2 + lane % side / 2 + lane % 2 * count)...);
}

/// Within each 32 bytes, the lower or the upper half of `a`, and then that of `b`.
template <int upper, int side, class Vector, int... lane>
HWY_INLINE void joinHalves(const Vector& a, const Vector& b, Vector& out, std::integer_sequence<int, lane...>)
{
    constexpr int count = sizeof...(lane);
    out = __builtin_shufflevector(a, b,
                                  ((lane / side / 2 * 2 + upper) * side + lane % side + lane / side % 2 * count)...);
}

/// Each 32 bytes of the rows are a square of their own. It transposes each quarter, and then exchanges two of them.
template <class Vector, std::size_t size>
HWY_INLINE void transposeSquares(Vector (&rows)[size])
{
    constexpr int side = size / 2;
    constexpr std::make_integer_sequence<int, sizeof(Vector) / 32 * size> lanes;
    Vector mixed[size];
#pragma GCC unroll 2
    for (int round = 1; round < side; round *= 2) {
#pragma GCC unroll 4
        for (int pair = 0; pair < side; ++pair) {
            const int first = pair / (side / 2) * side + pair % (side / 2);
            interleave<0, side>(rows[first], rows[first + side / 2], mixed[2 * pair], lanes);
            interleave<1, side>(rows[first], rows[first + side / 2], mixed[2 * pair + 1], lanes);
        }
#pragma GCC unroll 8
        for (int row = 0; row < 2 * side; ++row)
            rows[row] = mixed[row];
    }
#pragma GCC unroll 4
    for (int row = 0; row < side; ++row) {
        joinHalves<0, side>(mixed[row], mixed[row + side], rows[row], lanes);
        joinHalves<1, side>(mixed[row], mixed[row + side], rows[row + side], lanes);
    }
}

} // namespace halocline::HWY_NAMESPACE::registers
HWY_AFTER_NAMESPACE();

#endif
