#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// Finds which of the dimensions of a file are the faces of which others, and lets each pair share its edges.
void pairStaggered(const std::vector<Dimension*>& dimensions);

/// One for each axis of faces that runs against its centres, or that has no coordinates and fits no centres in length.
Names misfitWarnings(const std::vector<Variable>& variables);

} // namespace halocline
