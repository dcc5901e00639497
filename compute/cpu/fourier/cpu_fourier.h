#pragma once

#include "compute/core/job.h"
#include "compute/cpu/fourier/line_fft.h"
#include "compute/device/fourier_tasks.h"

namespace halocline {

// Device::power and Device::transform, on the current TBB arena.
PowerSums powerOnCpu(const PowerTask& task, LastLineFft& plans, const Job& job);
void transformOnCpu(const TransformTask& task, void* out, LastLineFft& plans, const Job& job);

/// The power along one axis, with a line in each lane of a vector. Nothing if the lines are too long or too few.
std::optional<PowerSums> bundledPower(const PowerTask& task, const Job& job);

} // namespace halocline
