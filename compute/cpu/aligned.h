#pragma once

#include "compute/field/box.h"

#include <hwy/aligned_allocator.h>

namespace halocline {

template <class T>
using AlignedVector = hwy::AlignedVector<T>;

/// A length rounded up so that each of many rows starts aligned, has room for a last vector, and falls into other
/// cache sets than its neighbours.
constexpr Index paddedLength(Index length)
{
    return (ceilDiv(length, 16) | 1) * 16 + (ceilDiv(length, 16) % 2) * 32;
}

} // namespace halocline
