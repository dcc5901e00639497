#pragma once

#include "compute/analysis/request.h"
#include "compute/engine/engine.h"
#include "compute/field/dataset.h"

namespace halocline {

/// The distribution of one quantity, or the joint one of two, over the averaged axes; and the mean of another
/// quantity in each bin, if the request asks.
Result histogram(const Dataset& dataset, const Request& request, Engine& engine);

} // namespace halocline
