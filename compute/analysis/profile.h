#pragma once

#include "compute/analysis/request.h"
#include "compute/engine/engine.h"
#include "compute/field/dataset.h"

namespace halocline {

/// Weighted means of the request's quantities over its averaged axes, with the statistics that it asks for.
Result profile(const Dataset& dataset, const Request& request, Engine& engine);

} // namespace halocline
