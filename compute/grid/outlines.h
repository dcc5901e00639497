#pragma once

#include "compute/field/scenery.h"

namespace halocline {

/// Cells before they are put on a map.
struct Outlines {
    Mosaic cells; ///< In longitudes and latitudes, or on a plane.
    bool onSphere = true;
    std::string units; ///< Of a plane.
    bool followsAxes = false; ///< Each column has one longitude, and each row one latitude.
};

/// Each corner lies between the four centres around it. Both sides need two cells or more.
Outlines latticeOutlines(std::vector<MapPoint> centres, Index rows, Index columns);

/// From the corners that the file gives for the faces or the nodes of a mesh. A node has a part of each of its faces.
std::optional<Outlines> meshOutlines(const Dataset& dataset, const Dimension& mesh);

/// For cells whose corners are unknown: squares, of which so many would fill the area that the centres span.
Outlines squaresAround(std::vector<MapPoint> centres);

/// With only these cells, in this order.
Outlines someOf(Outlines all, const Shape& cells);

} // namespace halocline
