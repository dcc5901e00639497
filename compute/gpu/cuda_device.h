#pragma once

#include "compute/device/device.h"
#include "compute/gpu/cuda/cuda_api.h"

namespace halocline {

/// The device "cuda:N", by CUDA's own ordinal. The card is not started until it is first used.
std::unique_ptr<Device> makeCudaDevice(std::unique_ptr<CudaApi> api);

} // namespace halocline
