#pragma once

#include "widgets/figure/map_layers.h"

namespace halocline {

/// Draws a section of a field view at the true heights of its levels, above the ground. Cells end midway between the
/// levels. `inner` has the rows and the columns within the halo.
void followTerrain(FigurePanel& section, const Variable& heights, const Plane& plane, const Box& inner);

} // namespace halocline
