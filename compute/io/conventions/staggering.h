#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// Finds which of the dimensions of a file are the faces of which others, and lets each pair share its edges.
void pairStaggered(const std::vector<Dimension*>& dimensions);

/// One for each axis of faces that fits no centres in length, where no coordinates tell how the two lie.
Names misfitWarnings(const std::vector<Variable>& variables);

} // namespace halocline
