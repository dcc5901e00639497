#pragma once

#include "compute/cuda/cuda_api.h"

namespace halocline::test {

/// What an emulated GPU has seen, and the faults that it is to show.
struct GpuLog {
    std::vector<std::string> sources;
    std::vector<std::string> launches;
    Index uploadedBytes = 0;
    Index plans = 0;
    Index allocatedBytes = 0;
    Index mostBytes = 0;
    Index allocationLimit = Index{8} << 30; ///< Unknown to `freeMemory`, as if another program took the rest.
    bool failLaunches = false;
};

/// The CUDA seam on the CPU. Kernels are compiled by the host compiler. As on a real card, it refuses host pointers in
/// copies and launches past the limits, and fresh memory holds rubbish.
std::unique_ptr<CudaApi> makeEmulatedGpu(std::shared_ptr<GpuLog> log = std::make_shared<GpuLog>());

} // namespace halocline::test
