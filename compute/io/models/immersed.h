#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// 1 in the cells whose centres are at or below the bottom, and 0 elsewhere. `z` holds centres.
Variable solidBelow(const Variable& bottom, const Dimension& z);

/// Leaves the cells where the variable `solid` is not 0, and their faces, out of every field that spans its grid.
void maskSolidCells(Dataset& dataset, const std::string& solid);

} // namespace halocline
