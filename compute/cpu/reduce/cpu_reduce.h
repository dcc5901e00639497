#pragma once

#include "compute/core/job.h"
#include "compute/device/device.h"

namespace halocline {

/// Device::reduce on the current TBB arena. The split into items follows from the shape alone, so the bits do not
/// depend on the number of threads.
std::vector<double> reduceOnCpu(const ReduceTask& task, const Job& job);

/// Device::prepare. The replay must run on an arena with no more threads than the current one.
Device::Replay prepareOnCpu(const ReduceTask& task);

} // namespace halocline
