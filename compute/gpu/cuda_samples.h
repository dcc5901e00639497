#pragma once

#include "compute/device/fit_tasks.h"
#include "compute/gpu/gpu.h"

namespace halocline {

void groupStatisticsOnGpu(Gpu& gpu, const GroupTask& task, double* host, Job& job);
ScanResult scanOnGpu(Gpu& gpu, const ScanTask& task, Job& job);
std::vector<double> largestSharesOnGpu(Gpu& gpu, const ShuffleTask& task, Job& job);
VoxelColumns fitVoxelsOnGpu(Gpu& gpu, const FitTask& task, double* host, Job& job);
std::vector<double> refitOnGpu(Gpu& gpu, const RefitTask& task, float* hostMaps, Job& job);

/// How far the root of a share can be from the truth, after a product in float16 on tensor cores.
double tensorCoreTolerance(Index samples, Index rows);

} // namespace halocline
