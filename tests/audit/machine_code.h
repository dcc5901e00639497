#pragma once

#include "compute/field/box.h"

#include <map>
#include <string>

namespace halocline::test {

/// What the SASS of a kernel shows. Its main loop is the innermost one with the most loads from global memory, or with
/// tensor-core products if there are any. It is the whole kernel where more loads than that lie outside all loops.
struct KernelFacts {
    Index registers = 0;
    Index spilledBytes = 0; ///< Of each thread, in local memory.

    Index instructions = 0; ///< This and the rest are of the main loop.
    Index loads = 0;
    Index loadsInFlight = 0; ///< The most that are issued before the first of them is used.
    Index float64 = 0; ///< Arithmetic, comparisons and conversions.
    Index productsAheadOfUse = 0; ///< The fewest tensor-core products between any load and its first use.
};

/// Of the listing of one kernel, as `cuobjdump -sass` prints it. It leaves out the first two facts.
KernelFacts readSass(std::string_view listing);

/// Compiles a source with NVRTC for an H100, and reads each of its kernels. Throws Error.
std::map<std::string, KernelFacts> inspectKernels(const std::string& source);

} // namespace halocline::test
