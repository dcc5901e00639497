#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// Joins in space the files that hold the same fields at the same times on neighbouring parts of a domain. The others
/// stay as they are. Throws Error if a row of tiles is missing.
std::vector<Dataset> joinTiles(std::vector<Dataset> files);

} // namespace halocline
