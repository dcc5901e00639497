#pragma once

#include "compute/device/kernel.h"

namespace halocline {

/// How the values of a row are held. Fields are read in place, in their own precision.
enum class RowKind { Doubles, Floats, Uniform };

/// The most doubles in a vector, on any target.
constexpr Index maxLanes = 8;

/// Evenly spaced rows.
struct RowRun {
    using Strides = std::array<Index, 6>;

    Index rows = 1;
    Strides strides{}; ///< In bytes, for a call's a, b, c, d, s and t.
};

struct RowCall {
    const void* a = nullptr;
    const void* b = nullptr;
    const void* c = nullptr;
    double* out = nullptr;
    Index count = 0;
    const char* ahead = nullptr; ///< Fetched toward the cache meanwhile, so that memory is busy during arithmetic.
    Index aheadBytes = 0; ///< For every 8 elements.
    const void* d = nullptr; ///< With `s` and `t`, for the functions that take more than three inputs.
    const void* s = nullptr;
    const void* t = nullptr;
    const RowRun* run = nullptr; ///< For the functions that take several rows at once.
};

/// Vector code for the best instruction set of this processor.
using RowFunction = void (*)(const RowCall&);

/// Whether `mapFunction` takes operands of any kind for this operation. The others take Doubles.
bool takesAnyKind(Op op);

/// out = op(a, b, c). Op::Load copies a. Null if the operation has no vector form.
RowFunction mapFunction(Op op, RowKind a, RowKind b);

/// out = (a − b)·s − (c − d)·t, the form of a curl, a divergence or a strain. No kind may be Uniform.
RowFunction curlFunction(const std::array<RowKind, 4>& kinds);

} // namespace halocline
