#pragma once

#include "compute/core/job.h"
#include "compute/device/sample_tasks.h"

namespace halocline {

// The primitives of F maps, on the current TBB arena.

void groupStatisticsOnCpu(const GroupTask& task, double* out, const Job& job);
ScanResult scanOnCpu(const ScanTask& task, const Job& job);
std::vector<double> largestSharesOnCpu(const ShuffleTask& task, const Job& job);
void raiseLargestFOnCpu(const IrregularTask& task, std::span<double> largest, const Job& job);

} // namespace halocline
