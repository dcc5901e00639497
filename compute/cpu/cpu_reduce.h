#pragma once

#include "compute/core/job.h"
#include "compute/device/kernel.h"

namespace halocline {

/// Device::reduce on the current TBB arena. The split into items follows from the shape alone, so the bits do not
/// depend on the number of threads.
std::vector<double> reduceOnCpu(const ReduceTask& task, const Job& job);

} // namespace halocline
