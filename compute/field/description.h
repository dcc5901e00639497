#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// What was chosen for an axis, in a few words: "16 centres, halo 1:1, periodic, 0.5 m to 15.5 m".
std::string summaryOf(const Dimension& dim);

/// Why, as "halo: 18 stored, and the grid has 16".
Names reasonsFor(const Dimension& dim);

} // namespace halocline
