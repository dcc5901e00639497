#pragma once

#include "compute/device/device.h"

namespace halocline {

/// Threads from oneTBB, and vector code chosen at run time.
std::unique_ptr<Device> makeCpuDevice();

int cpuThreadCount();

} // namespace halocline
