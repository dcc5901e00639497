#pragma once

#include "compute/cuda/cuda_api.h"
#include "compute/device/device.h"

namespace halocline {

/// The device "cuda:N", by CUDA's own ordinal. The card is not started until it is first used.
std::unique_ptr<Device> makeCudaDevice(std::unique_ptr<CudaApi> api);

} // namespace halocline
