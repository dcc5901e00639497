#pragma once

#include "compute/core/job.h"
#include "compute/device/bin_task.h"

namespace halocline {

/// Device::bin, on the current TBB arena.
std::vector<std::int64_t> binOnCpu(const BinTask& task, const Job& job);

} // namespace halocline
