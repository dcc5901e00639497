#pragma once

#include "compute/device/device.h"
#include "compute/gpu/gpu.h"

namespace halocline {

/// Device::reduce. The launch geometry follows from the shape alone, so every card adds in the same order.
std::vector<double> reduceOnGpu(Gpu& gpu, const ReduceTask& task, Job& job);

/// Device::prepare.
Device::Replay prepareOnGpu(Gpu& gpu, const ReduceTask& task, Job& job);

} // namespace halocline
