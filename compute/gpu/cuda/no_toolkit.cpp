#include "compute/core/error.h"
#include "compute/gpu/cuda/cuda_api.h"
#include "compute/gpu/cuda/foreign_memory.h"

namespace halocline {

std::vector<std::unique_ptr<CudaApi>> findGpus()
{
    throw DeviceError("this build has no CUDA support (HALOCLINE_CUDA=OFF)");
}

void copyFromCard(int, const void*, void*, Index)
{
    throw DeviceError("This build has no CUDA support, so it cannot read an array on a GPU.");
}

} // namespace halocline
