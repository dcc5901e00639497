#pragma once

#include "compute/bench/workloads.h"

namespace halocline {

Trial oneFMap(Index shrink);
Trial permutedFMaps(Index shrink);
Trial permutedFMapsWithSignal(Index shrink);

} // namespace halocline
