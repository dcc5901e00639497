#pragma once

#include "compute/core/job.h"
#include "compute/device/fit_tasks.h"

namespace halocline {

// The primitives of F maps, on the current TBB arena.

void groupStatisticsOnCpu(const GroupTask& task, double* out, const Job& job);
ScanResult scanOnCpu(const ScanTask& task, const Job& job);
std::vector<double> largestSharesOnCpu(const ShuffleTask& task, const Job& job);
VoxelColumns fitVoxelsOnCpu(const FitTask& task, double* out, const Job& job);
std::vector<double> refitOnCpu(const RefitTask& task, float* maps, const Job& job);

} // namespace halocline
