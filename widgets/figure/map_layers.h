#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

/// A plane of a variable: two of its axes, and an index on each other. Along a mesh, both are that one axis.
struct Plane {
    Shape index;
    std::size_t x = 0;
    std::size_t y = 0;
};

/// Null if the quantity has none, or if the options give that panel limits in the grid's own coordinates.
std::shared_ptr<const Chart> chartFor(const Scenery* scenery, const std::string& quantity, const FigureOptions& options,
                                      std::size_t panel = 0);

/// Has a panel's map drawn on a chart, which covers a box of the plane's indices: its rows, then its columns.
void putOnChart(FigurePanel& panel, std::shared_ptr<const Chart> chart, const Variable& variable, const Plane& plane,
                const std::optional<Box>& covered = {});

/// Adds any contours of the scenery, and if asked, its arrows. `figure` gets what must be said of them.
void addLayers(FigurePanel& panel, const Scenery* scenery, const Variable& variable, const Plane& plane,
               bool withArrows, Figure& figure);

/// A line that is straight in longitude and latitude, or in the grid's own coordinates, as a map draws it.
MapLine routeOn(const HeatMap& map, const std::vector<PathCorner>& corners);

} // namespace halocline
