#pragma once

#include "compute/cuda/cuda_api.h"

#include <functional>

namespace halocline::test {

/// Matches EmulatorState in cuda_shim.cuh.
struct ThreadState {
    unsigned thread, block, blockSize, gridSize;
    char* shared;
    unsigned long long* exchange;
    void (*wait)(int scope);
};

/// Runs a launch, a block at a time, with each thread as a fibre. Each warp runs as far ahead as barriers let it, so
/// a missing barrier gives a wrong result. Throws DeviceError if the threads of a warp or block part ways at one.
void runGrid(ThreadState& state, const CudaApi::Launch& launch, const std::function<void()>& kernel);

} // namespace halocline::test
