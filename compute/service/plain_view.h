#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// For programs that know no model: the fields with no halos and with gaps on land, and beside them the areas, volumes,
/// masks and places of their cells. Each field's attributes name its own. Nothing is read until it is asked for.
Dataset plainViewOf(const Dataset& dataset);

} // namespace halocline
