#include "compute/grid/outlines.h"

#include <Eigen/Core>

#include <algorithm>

namespace halocline {
namespace {

using Vector = Eigen::Vector3d;

Vector towards(MapPoint degrees)
{
    const double longitude = degrees.x * radiansPerDegree;
    const double latitude = degrees.y * radiansPerDegree;
    return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude), std::sin(latitude)};
}

MapPoint anglesOf(const Vector& direction)
{
    return {std::atan2(direction.y(), direction.x()) / radiansPerDegree,
            std::atan2(direction.z(), std::hypot(direction.x(), direction.y())) / radiansPerDegree};
}

/// The boundary before element i of a line, where the outermost cells are as wide as the steps beside them.
template <class Value, class Line>
Value boundaryBefore(Index i, Index count, const Line& at)
{
    if (i == 0)
        return 1.5 * at(0) - 0.5 * at(1);
    if (i == count)
        return 1.5 * at(count - 1) - 0.5 * at(count - 2);
    return 0.5 * (at(i - 1) + at(i));
}

bool isRectangular(const std::vector<MapPoint>& centres, Index columns)
{
    for (Index cell = 0; cell < std::ssize(centres); ++cell)
        if (centres[cell].x != centres[cell % columns].x || centres[cell].y != centres[cell - cell % columns].y)
            return false;
    return true;
}

std::vector<MapPoint> rectangularCorners(const std::vector<MapPoint>& centres, Index rows, Index columns)
{
    Values east{centres[0].x};
    for (Index i = 1; i < columns; ++i)
        east.push_back(east.back() + std::remainder(centres[i].x - centres[i - 1].x, 360));
    std::vector<MapPoint> corners;
    for (Index j = 0; j <= rows; ++j) {
        const auto north = boundaryBefore<double>(j, rows, [&](Index row) { return centres[row * columns].y; });
        for (Index i = 0; i <= columns; ++i)
            corners.push_back({boundaryBefore<double>(i, columns, [&](Index column) { return east[column]; }),
                               std::clamp(north, -90.0, 90.0)});
    }
    return corners;
}

/// Whether the last cell of the middle row lies beside its first.
bool closesAround(const std::vector<Vector>& directions, Index columns)
{
    const std::span row = std::span(directions).subspan(std::ssize(directions) / columns / 2 * columns, columns);
    const double step = std::max((row[1] - row[0]).norm(), (row[columns - 1] - row[columns - 2]).norm());
    return columns > 3 && (row.front() - row.back()).norm() < 1.5 * step;
}

/// As directions in space, so that neither the date line nor a pole is special.
std::vector<MapPoint> curvedCorners(const std::vector<MapPoint>& centres, Index rows, Index columns)
{
    std::vector<Vector> directions(centres.size());
    std::ranges::transform(centres, directions.begin(), towards);
    const bool closes = closesAround(directions, columns);
    std::vector<MapPoint> corners;
    for (Index j = 0; j <= rows; ++j) {
        const auto onRowBoundary = [&](Index column) {
            return boundaryBefore<Vector>(j, rows, [&](Index row) { return directions[row * columns + column]; });
        };
        for (Index i = 0; i <= columns; ++i)
            corners.push_back(anglesOf(closes && i % columns == 0
                                           ? Vector(onRowBoundary(0) + onRowBoundary(columns - 1))
                                           : boundaryBefore<Vector>(i, columns, onRowBoundary)));
    }
    return corners;
}

/// Models leave zeros for the coordinates of tiles that are all land, and the cells beside those would span the map.
double largestPlausibleDiagonal(Values diagonals)
{
    std::erase_if(diagonals, [](double length) { return !(length > 0); });
    if (diagonals.empty())
        return 0;
    const auto middle = diagonals.begin() + std::ssize(diagonals) / 2;
    std::ranges::nth_element(diagonals, middle);
    return std::max(10 * *middle, 5 * radiansPerDegree);
}

} // namespace

Outlines latticeOutlines(std::vector<MapPoint> centres, Index rows, Index columns)
{
    Outlines outlines{.followsAxes = isRectangular(centres, columns)};
    Mosaic& cells = outlines.cells;
    cells.points = (outlines.followsAxes ? rectangularCorners : curvedCorners)(centres, rows, columns);
    cells.centres = std::move(centres);
    const auto outlineOf = [&](Index cell) {
        const auto first = static_cast<std::int32_t>(cell + cell / columns);
        const auto above = static_cast<std::int32_t>(first + columns + 1);
        return std::array{first, first + 1, above + 1, above};
    };
    Values diagonals(rows * columns);
    for (Index cell = 0; cell < rows * columns && !outlines.followsAxes; ++cell) {
        const auto corner = [&](int which) { return towards(cells.points[outlineOf(cell)[which]]); };
        diagonals[cell] = std::max((corner(0) - corner(2)).norm(), (corner(1) - corner(3)).norm());
    }
    const double largest = largestPlausibleDiagonal(diagonals);
    for (Index cell = 0; cell < rows * columns; ++cell)
        if (diagonals[cell] <= largest)
            cells.addPiece(cell, outlineOf(cell));
    return outlines;
}

Outlines squaresAround(std::vector<MapPoint> centres)
{
    MapPoint low;
    MapPoint high;
    for (const MapPoint centre : centres) {
        low = {std::fmin(low.x, centre.x), std::fmin(low.y, centre.y)};
        high = {std::fmax(high.x, centre.x), std::fmax(high.y, centre.y)};
    }
    const double area = std::max((high.x - low.x) * (high.y - low.y), 1e-6);
    const double half = std::sqrt(area / static_cast<double>(centres.size())) / 2;
    Outlines outlines;
    Mosaic& cells = outlines.cells;
    for (Index cell = 0; const auto [x, y] : centres) {
        const auto first = static_cast<std::int32_t>(cells.points.size());
        const double south = std::max(y - half, -90.0);
        const double north = std::min(y + half, 90.0);
        cells.points.insert(cells.points.end(),
                            {{x - half, south}, {x + half, south}, {x + half, north}, {x - half, north}});
        cells.addPiece(cell++, std::array{first, first + 1, first + 2, first + 3});
    }
    cells.centres = std::move(centres);
    return outlines;
}

Outlines someOf(Outlines all, const Shape& cells)
{
    Mosaic some{.points = std::move(all.cells.points), .corners = all.cells.corners};
    Shape places(all.cells.centres.size(), -1);
    for (const Index cell : cells) {
        places[cell] = std::ssize(some.centres);
        some.centres.push_back(all.cells.centres[cell]);
    }
    for (Index piece = 0; piece < std::ssize(all.cells.owners); ++piece)
        if (const Index place = places[all.cells.owners[piece]]; place >= 0)
            some.addPiece(place, std::span(all.cells.outlines).subspan(piece * some.corners, some.corners));
    all.cells = std::move(some);
    return all;
}

} // namespace halocline
