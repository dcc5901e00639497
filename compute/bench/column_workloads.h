#pragma once

#include "compute/bench/workloads.h"

namespace halocline {

Trial meanOnHeights(Index shrink);
Trial squaredRunningIntegral(Index shrink);
Trial leadingModes(Index shrink);

} // namespace halocline
