#include "widgets/figure/map_cells.h"

#include "widgets/figure/span.h"

#include <algorithm>

namespace halocline {
namespace {

/// -1 if the chart lacks the cell.
Index chartCellOf(const HeatMap& map, Index cell)
{
    const auto found = std::ranges::find(map.places, cell);
    return cell < 0 || found == map.places.end() ? -1 : found - map.places.begin();
}

MapPoint centreOnChart(const Chart& chart, Index chartCell)
{
    return chartCell < 0 ? MapPoint() : chart.mosaic.centres[chartCell];
}

std::optional<MapPoint> anglesOnChart(const Chart& chart, Index chartCell)
{
    if (chartCell < 0 || chart.longitudes.empty())
        return std::nullopt;
    return MapPoint{chart.longitudes[chartCell], chart.latitudes[chartCell]};
}

} // namespace

Index cellDrawnAt(const HeatMap& map, MapPoint point)
{
    if (!map.chart)
        return drawnBounds(map).holds(point) ? cellOnGridAt(map, point) : -1;
    const Index cell = map.chart->mosaic.cellAt(point);
    return cell < 0 ? -1 : map.places[cell];
}

Index cellOnGridAt(const HeatMap& map, MapPoint coordinates)
{
    return cellAt(map.yEdges, coordinates.y) * map.columns() + cellAt(map.xEdges, coordinates.x);
}

MapPoint coordinatesOnGrid(const HeatMap& map, Index cell)
{
    const auto [row, column] = std::div(cell, map.columns());
    return {(map.xEdges[column] + map.xEdges[column + 1]) / 2, (map.yEdges[row] + map.yEdges[row + 1]) / 2};
}

CellPlaces::CellPlaces(const HeatMap& map)
    : m_map(map)
    , m_chartCells(map.chart ? map.values.size() : 0, -1)
{
    for (std::int32_t cell = 0; cell < std::ssize(map.places) && map.chart; ++cell)
        if (map.places[cell] >= 0)
            m_chartCells[map.places[cell]] = cell;
}

MapPoint CellPlaces::centre(Index cell) const
{
    return m_map.chart ? centreOnChart(*m_map.chart, m_chartCells[cell]) : coordinatesOnGrid(m_map, cell);
}

MapPoint CellPlaces::angles(Index cell) const
{
    return anglesOnChart(*m_map.chart, m_chartCells[cell]).value_or(MapPoint());
}

MapPoint drawnCentre(const HeatMap& map, Index cell)
{
    return map.chart ? centreOnChart(*map.chart, chartCellOf(map, cell)) : coordinatesOnGrid(map, cell);
}

std::optional<MapPoint> anglesOfCell(const HeatMap& map, Index cell)
{
    return map.chart ? anglesOnChart(*map.chart, chartCellOf(map, cell)) : std::nullopt;
}

Rectangle drawnBounds(const HeatMap& map)
{
    if (!map.chart)
        return {map.xEdges.front(), map.xEdges.back(), map.yEdges.front(), map.yEdges.back()};
    const Mosaic& cells = map.chart->mosaic;
    return {cells.low.x, cells.high.x, cells.low.y, cells.high.y};
}

std::optional<Rectangle> gridBoxOf(const HeatMap& map, const Rectangle& drawn)
{
    if (!map.chart)
        return drawn;
    Span across;
    Span up;
    for (std::size_t cell = 0; cell < map.places.size(); ++cell) {
        if (map.places[cell] < 0 || !drawn.holds(map.chart->mosaic.centres[cell]))
            continue;
        const MapPoint coordinates = coordinatesOnGrid(map, map.places[cell]);
        across.include(coordinates.x, false);
        up.include(coordinates.y, false);
    }
    return across.low > across.high ? std::nullopt : std::optional(Rectangle{across.low, across.high, up.low, up.high});
}

} // namespace halocline
