#pragma once

#include "compute/field/box.h"

namespace halocline {

template <class Real>
constexpr Index laneCount = 32 / sizeof(Real);

template <class Real>
struct LanesOf {
    using Type __attribute__((vector_size(32))) = Real;
};

template <class Real>
using Lanes = LanesOf<Real>::Type;

/// The same point of several complex lines, one in each lane; or of twice as many real lines. Arithmetic on bundles
/// never crosses lanes, so lines that lie side by side in memory are transformed without a transposition.
template <class Real>
struct alignas(64) Bundle {
    static constexpr Index realLines = 2 * laneCount<Real>;

    Lanes<Real> re, im;

    [[nodiscard]] Real* reals() { return reinterpret_cast<Real*>(this); }
    [[nodiscard]] const Real* reals() const { return reinterpret_cast<const Real*>(this); }
};

} // namespace halocline
