#pragma once

#include "compute/formula/known_grid.h"

namespace halocline {

// The sizes and places of cells, from a grid's facts or else from its axes. `field` may be null.

/// The width of each cell along x, y or z, in metres or, where the file has no units, in those of its coordinates.
/// Throws UsageError if the axis holds no lengths.
NodeId cellLength(KnownGrid& known, Role role, const Grid& grid, const Variable* field);

NodeId cellArea(KnownGrid& known, const Grid& grid, const Variable* field);

/// Of the part of each cell that holds fluid.
NodeId openThickness(KnownGrid& known, const Grid& grid, const Variable* field);
NodeId cellVolume(KnownGrid& known, const Grid& grid, const Variable* field);

/// The length that the grid's facts give along x or y, if they do.
KnownGrid::Found statedLength(KnownGrid& known, Role role, const Grid& grid, const Variable* field);

/// The signed change of a height or a pressure across each cell along z, if the facts give that coordinate.
KnownGrid::Found verticalStep(KnownGrid& known, GridQuantity what, const Grid& grid, const Variable* field);

/// Likewise, from values at the centres alone: cells end midway between them, and the outermost are as thick as the
/// step to the next.
NodeId stepFromCentres(Graph& graph, NodeId centres, const Dimension* z);

/// Whether z counts model levels or pressures, and not lengths.
bool holdsLevels(KnownGrid& known, const Dimension& z, const Variable* field);

/// Warns if lengths along an axis come from no coordinates and no facts.
void warnOfUnitSpacing(KnownGrid& known, const Dimension& dim, const Variable* field);

/// cos(latitude), which is a gap at a pole if `poles` says so.
NodeId cosines(Graph& graph, const Dimension* latitude, double poles);

/// The difference of the sines of two latitudes in degrees.
double bandArea(double from, double to);

/// dx, dy, dz, area, volume, lon, lat, height, depth or pressure, to be placed anywhere. noNode for any other name.
NodeId gridQuantity(KnownGrid& known, const std::string& name);

} // namespace halocline
