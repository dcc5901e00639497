#include "widgets/figure/terrain.h"

#include "widgets/figure/slicing.h"

#include <algorithm>

namespace halocline {
namespace {

/// The heights between the levels of each column, and beyond its ends.
std::vector<Values> interfacesOf(const HeatMap& heights, const Box& inner)
{
    std::vector<Values> columns;
    for (const Index column : indicesIn(inner[1])) {
        Values levels;
        for (const Index row : indicesIn(inner[0]))
            levels.push_back(heights.values[row * heights.columns() + column]);
        Values& between = columns.emplace_back(1, 1.5 * levels[0] - 0.5 * levels[1]);
        for (std::size_t level = 1; level < levels.size(); ++level)
            between.push_back((levels[level - 1] + levels[level]) / 2);
        between.push_back(2 * levels.back() - between.back());
    }
    return columns;
}

/// Where a column meets the one before it. Beside land or the end, it is the other's own.
double heightAtSide(const std::vector<Values>& columns, Index side, Index interface)
{
    const double before = side > 0 ? columns[side - 1][interface] : gap;
    const double after = side < std::ssize(columns) ? columns[side][interface] : gap;
    return std::isnan(before + after) ? std::fmax(before, after) : (before + after) / 2;
}

Curve groundUnder(const Mosaic& cells, const std::vector<Values>& columns, Index levels)
{
    Curve ground{.style = Curve::Style::Ground};
    for (Index column = 0; column < std::ssize(columns); ++column) {
        const bool isLand = std::isnan(std::fmin(columns[column].front(), columns[column].back()));
        for (const Index side : {column, column + 1}) {
            const MapPoint first = cells.points[side];
            const MapPoint last = cells.points[levels * (std::ssize(columns) + 1) + side];
            ground.x.push_back(first.x);
            ground.y.push_back(isLand ? gap : std::fmin(first.y, last.y));
        }
    }
    return ground;
}

} // namespace

void followTerrain(FigurePanel& section, const Variable& heights, const Plane& plane, const Box& inner)
{
    const auto [levels, count] = std::pair(inner[0].size(), inner[1].size());
    if (levels < 2)
        return;
    HeatMap& map = *section.map;
    const std::vector<Values> columns = interfacesOf(mapOf(heights, plane.index, plane.x, plane.y), inner);
    Chart chart;
    Mosaic& cells = chart.mosaic;
    for (Index interface = 0; interface <= levels; ++interface)
        for (Index side = 0; side <= count; ++side)
            cells.points.push_back({map.xEdges[inner[1].begin + side], heightAtSide(columns, side, interface)});
    std::vector<std::int32_t> places;
    for (Index cell = 0; cell < levels * count; ++cell) {
        const auto [level, column] = std::div(cell, count);
        const auto first = static_cast<std::int32_t>(cell + level);
        const auto above = static_cast<std::int32_t>(first + count + 1);
        cells.centres.push_back({(cells.points[first].x + cells.points[first + 1].x) / 2,
                                 (columns[column][level] + columns[column][level + 1]) / 2});
        if (!std::isnan(cells.centres.back().y))
            cells.addPiece(cell, std::array{first, first + 1, above + 1, above});
        places.push_back(static_cast<std::int32_t>((inner[0].begin + level) * map.columns() + inner[1].begin + column));
    }
    if (cells.owners.empty())
        return;
    section.curves.push_back(groundUnder(cells, columns, levels));
    section.y
        = {.name = "Height", .units = "m", .tight = true, .covers = {cells.low.y - (cells.high.y - cells.low.y) / 40}};
    map.places = std::move(places);
    map.chart = std::make_shared<const Chart>(std::move(chart));
}

} // namespace halocline
