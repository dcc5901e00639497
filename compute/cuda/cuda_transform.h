#pragma once

#include "compute/cuda/gpu.h"
#include "compute/device/fourier_tasks.h"

namespace halocline {

/// Device::transform, through cuFFT.
void transformOnGpu(Gpu& gpu, const TransformTask& task, void* out, Job& job);

} // namespace halocline
