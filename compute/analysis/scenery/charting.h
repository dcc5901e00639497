#pragma once

#include "compute/grid/outlines.h"
#include "compute/request/request.h"

namespace halocline {

/// Puts cells on a map, with its coasts and its graticule. Throws UsageError if the projection shows none of them.
Chart chartOf(const Outlines& outlines, Projection projection);

} // namespace halocline
