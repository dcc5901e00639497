#pragma once

#include "compute/formula/scope.h"

namespace halocline {

/// The centres of a horizontal plane: two coordinates for each, row by row.
struct PlaneOfCells {
    Values x, y;
    Index rows = 0;
    Index columns = 0;
    bool wraps = false; ///< Its last column lies beside the first.
    bool isRectilinear = false; ///< x depends on the column alone, and y on the row.
    double radius = 0; ///< If it is not 0, the coordinates are longitudes and latitudes.
};

/// Evenly spaced points of a line, about a cell apart.
struct TracedPath {
    Values distances; ///< In metres on a sphere, and otherwise in the units of the coordinates.
    Values x, y;
    Values rows, columns; ///< Fractional indices among the centres, or gaps off the grid.
};

/// The line is straight in the plane's coordinates between its corners. Throws UsageError.
TracedPath tracePath(const std::vector<PathCorner>& corners, const PlaneOfCells& plane);

/// For values on these axes, whose centres begin at grid index `firstRow` and `firstColumn`.
std::vector<PathTerm> pathTerms(const TracedPath& path, const Dimension& y, const Dimension& x, Index firstRow,
                                Index firstColumn);

} // namespace halocline
