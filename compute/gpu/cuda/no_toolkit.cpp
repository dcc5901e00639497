#include "compute/core/error.h"
#include "compute/gpu/cuda/cuda_api.h"

namespace halocline {

std::vector<std::unique_ptr<CudaApi>> findGpus()
{
    throw DeviceError("this build has no CUDA support (HALOCLINE_CUDA=OFF)");
}

} // namespace halocline
