#pragma once

#include "compute/grid/positions.h"

namespace halocline {

/// Makes a halo of the columns that repeat others around the globe, marks such an axis as periodic, and gives no
/// weight to the points that a fold in the last rows repeats.
void findOverlap(Dataset& dataset, const Positions& lattice);

} // namespace halocline
