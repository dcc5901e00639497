#pragma once

#include "compute/field/scenery.h"

namespace halocline {

/// The shores of GSHHG that touch a box of longitudes and latitudes, in the detail that a map of it can show. None for
/// a box so small that their errors would show. Throws Error if their files are missing.
std::vector<MapLine> coastsAround(MapPoint low, MapPoint high);

} // namespace halocline
