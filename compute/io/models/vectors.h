#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// Gives each field that has an axis "component" one field for each, such as u_x, and makes those of a velocity stand
/// for u, v and w.
void addVectorComponents(Dataset& dataset);

/// Gives the pieces that Dedalus's processes write their places in the whole. They have no coordinates.
void placeDedalus(Dataset& dataset);

} // namespace halocline
