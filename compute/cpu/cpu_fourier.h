#pragma once

#include "compute/core/job.h"
#include "compute/cpu/fftw_cache.h"
#include "compute/device/fourier_tasks.h"

namespace halocline {

// Device::power and Device::transform, on the current TBB arena.

PowerSums powerOnCpu(const PowerTask& task, FftwCache& plans, const Job& job);
void transformOnCpu(const TransformTask& task, void* out, FftwCache& plans, const Job& job);

} // namespace halocline
