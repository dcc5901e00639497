#pragma once

#include "compute/device/kernel.h"

#include <functional>

namespace halocline {

using PlainReduce = std::function<std::vector<double>(const ReduceTask&)>;

/// A move along a kept axis sums each level twice: as the top of one cell and as the bottom of the next. This sums
/// it once, by finding outputs that read at each level exactly what another reads at the level after.
std::vector<double> reduceSharingLevels(const ReduceTask& task, const PlainReduce& reduce);

} // namespace halocline
