#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// 1 in the solid cells under a bottom, and 0 elsewhere. `z` holds centres. A cell is solid if its centre is at or
/// below the bottom; or, with partial cells, if less than `leastFraction` of it is above.
Variable solidBelow(const Variable& bottom, const Dimension& z, std::optional<double> leastFraction = {});

/// Gives the dataset the thickness of the part of each cell that is above the bottom.
void describePartialCells(Dataset& dataset, const Variable& bottom, const Dimension& z);

/// Leaves the cells where the variable `solid` is not 0, and their faces, out of every field on its grid or a part of
/// it.
void maskSolidCells(Dataset& dataset, const std::string& solid);

} // namespace halocline
