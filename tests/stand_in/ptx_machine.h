#pragma once

#include "tests/stand_in/device_memory.h"

namespace halocline::test {

struct PtxLaunch {
    Index blocks = 1;
    int threads = warpLanes;
    Index dynamicSharedBytes = 0;
    std::vector<std::byte> params;
    bool backwards = false; ///< The order of blocks and of warps, on which nothing may depend.
};

/// Interprets a kernel, a warp at a time. Throws DeviceError for an access that is out of bounds or misaligned, a race
/// on shared memory, and a barrier, shuffle or `mma` that not all of its threads reach.
void runKernel(const PtxKernel& kernel, PtxLaunch launch, const DeviceMemory& memory);

} // namespace halocline::test
