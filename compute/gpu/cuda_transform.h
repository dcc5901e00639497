#pragma once

#include "compute/device/fourier_tasks.h"
#include "compute/gpu/gpu.h"

namespace halocline {

/// Device::transform, through cuFFT.
void transformOnGpu(Gpu& gpu, const TransformTask& task, void* out, Job& job);

} // namespace halocline
