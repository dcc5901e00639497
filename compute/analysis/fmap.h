#pragma once

#include "compute/analysis/request.h"
#include "compute/engine/engine.h"
#include "compute/field/dataset.h"

namespace halocline {

/// A one-way analysis of variance at every voxel, for one grouping of the samples or the best of many.
Result fmap(const Dataset& dataset, const Request& request, Engine& engine);

} // namespace halocline
