#pragma once

#include "compute/device/bin_task.h"
#include "compute/gpu/gpu.h"

namespace halocline {

std::vector<std::int64_t> binOnGpu(Gpu& gpu, const BinTask& task, Job& job);

} // namespace halocline
