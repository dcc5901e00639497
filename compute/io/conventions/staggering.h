#pragma once

#include "compute/field/dimension.h"

namespace halocline {

/// Finds which of the dimensions of a file are the faces of which others, and lets each pair share its edges.
void pairStaggered(const std::vector<Dimension*>& dimensions);

} // namespace halocline
