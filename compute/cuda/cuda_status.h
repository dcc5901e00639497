#pragma once

#include "compute/core/error.h"

#include <cuda_runtime_api.h>

namespace halocline {

inline void checkCuda(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    cudaGetLastError(); // Clears an error that the next call can recover from.
    if (status == cudaErrorMemoryAllocation)
        throw OutOfDeviceMemory("The GPU is out of memory.");
    throw DeviceError("CUDA failed: {}.", cudaGetErrorString(status));
}

/// Owns a CUDA handle. Failures to release it are ignored: they repeat an error that was already reported.
template <class Handle>
using CudaOwner = std::shared_ptr<std::remove_pointer_t<Handle>>;

} // namespace halocline
