#pragma once

#include "compute/field/dimension.h"

namespace halocline {

/// Where a value sits: interior dimensions, interned by a Graph so that equal ones have one address.
using Grid = std::vector<const Dimension*>;

/// The position of the axis with this key, or -1.
int findAxis(const Grid& grid, std::string_view key);

/// Null if the grid lacks it.
const Dimension* axisOf(const Grid& grid, std::string_view key);

/// With `dim` in place of the axis of the same key.
Grid withAxis(Grid grid, const Dimension* dim);

/// Where an operation sits: at its first operand, with any axis that only the second spans.
Grid mergeGrids(const Grid& first, const Grid& second);

/// Whether values on `from` must be moved to reach `to`. A single point serves any axis as it is.
/// Throws UsageError if the two are not a staggered pair.
bool needsMove(const Dimension& from, const Dimension& to);

/// Throws UsageError if the coordinates of `to` do not lie between those of their neighbours in `from`.
void requireAlternating(const Dimension& from, const Dimension& to);

/// Element i of `to` lies between elements i + shift and i + shift + 1 of `from`.
Index lowNeighbourShift(const Dimension& from, const Dimension& to);

/// Such as "x centre, y centre, z face".
std::string describe(const Grid& grid);

} // namespace halocline
