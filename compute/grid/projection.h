#pragma once

#include "compute/grid/positions.h"

namespace halocline {

/// The attributes of the grid mapping that the dataset's fields name, or null.
const Attributes* gridMappingOf(const Dataset& dataset);

/// The radius that a file states for its sphere, in metres.
std::optional<double> statedRadius(const Dataset& dataset);

/// The places of the points of x and y on a map or a rotated sphere, computed when they are first read. None if the
/// mapping is not a known one.
std::optional<Positions> mappedPositions(const Attributes& mapping, const Dimension& x, const Dimension& y);

} // namespace halocline
