#pragma once

#include "compute/core/text.h"
#include "compute/field/box.h"

namespace halocline {

/// The entries of a vector of strings, or the rows of a matrix of characters. Empty if they are too many to be
/// coordinates.
Names readTextList(int group, int variable, const Shape& shape);

} // namespace halocline
