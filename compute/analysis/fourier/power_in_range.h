#pragma once

#include "compute/engine/pass.h"

namespace halocline {

/// Device::power on a box of a slab. The squares of float32 values such as 1e-24 round to nothing, and those of 1e22
/// overflow, so any cell that may have met either is done again in float64.
PowerSums powerInRange(const Pass& pass, PowerTask task, const Slab& slab, const Program& program, const Box& box);

} // namespace halocline
