#pragma once

#include "compute/cuda/cuda_api.h"
#include "compute/device/device.h"

namespace halocline {

/// The device "cuda:`number`". The card is not started until it is first used.
std::unique_ptr<Device> makeCudaDevice(std::unique_ptr<CudaApi> api, int number);

} // namespace halocline
