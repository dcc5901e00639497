#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

// A cell of a map is known by its place in the map's values.

/// The cell that is drawn at a point, or -1.
Index cellDrawnAt(const HeatMap& map, MapPoint point);

/// The cell with these coordinates on the grid, or the nearest.
Index cellOnGridAt(const HeatMap& map, MapPoint coordinates);
MapPoint coordinatesOnGrid(const HeatMap& map, Index cell);

/// Where the middle of a cell is drawn; nowhere if it is not.
MapPoint drawnCentre(const HeatMap& map, Index cell);

/// The same for many cells, without a search for each.
class CellPlaces {
public:
    explicit CellPlaces(const HeatMap& map);

    [[nodiscard]] MapPoint centre(Index cell) const;
    /// The longitude and the latitude. The map must have a chart of the globe.
    [[nodiscard]] MapPoint angles(Index cell) const;

private:
    const HeatMap& m_map;
    std::vector<std::int32_t> m_chartCells;
};

/// None unless the map has a chart of the globe.
std::optional<MapPoint> anglesOfCell(const HeatMap& map, Index cell);

/// All that is drawn.
Rectangle drawnBounds(const HeatMap& map);

/// The coordinates on the grid of the cells that are drawn within a box. None if there are no such cells.
std::optional<Rectangle> gridBoxOf(const HeatMap& map, const Rectangle& drawn);

} // namespace halocline
