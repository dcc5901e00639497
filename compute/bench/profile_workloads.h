#pragma once

#include "compute/bench/workloads.h"

namespace halocline {

Trial meanProfile(Index shrink);
Trial seventeenProfiles(Index shrink);
Trial tkeProfile(Index shrink);
Trial vorticityProfile(Index shrink);

/// The level at which benchmarks check their results.
constexpr Index checkedLevel = 1;

} // namespace halocline
