#pragma once

#include "compute/cuda/gpu.h"
#include "compute/device/sample_tasks.h"

namespace halocline {

std::vector<double> groupStatisticsOnGpu(Gpu& gpu, const GroupTask& task, Job& job);
ScanResult scanOnGpu(Gpu& gpu, const ScanTask& task, Job& job);

} // namespace halocline
