#pragma once

#include "compute/cuda/gpu.h"
#include "compute/device/bin_task.h"

namespace halocline {

std::vector<std::int64_t> binOnGpu(Gpu& gpu, const BinTask& task, Job& job);

} // namespace halocline
