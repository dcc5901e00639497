#pragma once

#include "compute/field/dataset.h"
#include "compute/field/values.h"

namespace halocline {

struct MapPoint {
    double x = gap;
    double y = gap;
};

/// A gap in it lifts the pen.
using MapLine = std::vector<MapPoint>;

/// Cells as polygons. A cell may have several pieces, as where the edge of a map cuts it, or none.
struct Mosaic {
    std::vector<MapPoint> points;
    Index corners = 4;
    std::vector<std::int32_t> outlines; ///< So many of the points for each piece. A piece with fewer repeats its last.
    std::vector<std::int32_t> owners; ///< The cell of each piece.
    std::vector<MapPoint> centres; ///< Of the cells.
    MapPoint low, high; ///< Of all pieces.

    /// Leaves it out if a corner has no place.
    void addPiece(Index cell, std::span<const std::int32_t> outline);

    /// -1 where there is none.
    [[nodiscard]] Index cellAt(MapPoint point) const;
};

struct GraticuleLine {
    Metric of = Metric::Longitude;
    double degrees = 0;
    MapLine line;
};

/// Horizontal cells on a map, in the order of a result's y and x, or of its mesh.
struct Chart {
    enum class Kind {
        Plane, ///< In the file's own lengths.
        Degrees, ///< x and y are the longitude and the latitude.
        World,
        Regional,
        Polar,
    };

    Kind kind = Kind::Plane;
    Mosaic mosaic;
    Values longitudes, latitudes; ///< Of the centres. Empty on a plane.
    std::string units; ///< Of a plane.
    double stretch = 1; ///< The drawn length of a unit of y, against one of x.
    bool followsAxes = false; ///< Its x and y are the coordinates of the result's axes.
    MapLine coasts;
    std::vector<GraticuleLine> graticule;
};

/// What a figure draws beside the numbers of a result. The variables have the axes of its first.
struct Scenery {
    std::map<std::string, std::shared_ptr<const Chart>> charts; ///< By quantity.
    std::optional<Variable> heights; ///< Where levels vary from column to column.
    std::optional<Variable> contours;
    std::vector<Variable> arrows; ///< None, or two components.
    bool arrowsAreCompass = false; ///< They point east and north, and not along the grid's axes.
};

} // namespace halocline
