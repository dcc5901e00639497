#pragma once

#include "compute/cuda/gpu.h"
#include "compute/device/device.h"

namespace halocline {

/// Device::reduce. The launch geometry follows from the shape alone, so every card adds in the same order.
std::vector<double> reduceOnGpu(Gpu& gpu, const ReduceTask& task, Job& job);

/// Device::prepare.
Device::Replay prepareOnGpu(Gpu& gpu, const ReduceTask& task, Job& job);

} // namespace halocline
