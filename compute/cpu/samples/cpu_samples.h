#pragma once

#include "compute/core/job.h"
#include "compute/device/sample_tasks.h"

namespace halocline {

// Device::groupStatistics and Device::scan, on the current TBB arena.

void groupStatisticsOnCpu(const GroupTask& task, double* out, const Job& job);
ScanResult scanOnCpu(const ScanTask& task, const Job& job);
std::vector<double> largestSharesOnCpu(const ShuffleTask& task, const Job& job);

} // namespace halocline
