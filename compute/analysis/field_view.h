#pragma once

#include "compute/analysis/request.h"
#include "compute/engine/engine.h"
#include "compute/field/dataset.h"

namespace halocline {

/// The first quantity at one time, on the axes z, y and x, for drawing. A large field is thinned, never averaged, so
/// each value is a true one. The halo of a field holds its stored values, and that of a formula holds gaps.
Result fieldView(const Dataset& dataset, const Request& request, Engine& engine);

} // namespace halocline
