#pragma once

#include "compute/engine/engine.h"
#include "compute/engine/moment_program.h"

namespace halocline {

/// Sums measures that share the context's domain, in one read of each field.
Moments sumMoments(MomentContext& context, const std::vector<const Measure*>& measures);

} // namespace halocline
