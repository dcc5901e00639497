#include "compute/io/vtk/vtk_cells.h"

#include <Eigen/Geometry>

namespace halocline {
namespace {

using Place = std::array<Index, 3>;

Eigen::Vector3d positionAt(const CurvedGrid& grid, const Place& place)
{
    return Eigen::Vector3d(&grid.positions[3 * ((place[2] * grid.points[1] + place[1]) * grid.points[0] + place[0])]);
}

Place cellsOf(const CurvedGrid& grid)
{
    Place cells = grid.points;
    for (Index& count : cells)
        count = std::max<Index>(count - 1, 1);
    return cells;
}

template <class Visit>
void forEachPlace(const Place& counts, Visit visit)
{
    for (Index k = 0; k < counts[2]; ++k)
        for (Index j = 0; j < counts[1]; ++j)
            for (Index i = 0; i < counts[0]; ++i)
                visit(Place{i, j, k});
}

/// The mean over a cell's eight corners, each times `factor` of its side along the three axes.
template <class Factor>
Eigen::Vector3d overCorners(const CurvedGrid& grid, const Place& cell, Factor factor)
{
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    forEachPlace({2, 2, 2}, [&](const Place& side) {
        Place corner{};
        for (std::size_t axis = 0; axis < 3; ++axis)
            corner[axis] = std::min(cell[axis] + side[axis], grid.points[axis] - 1);
        sum += factor(side) * positionAt(grid, corner);
    });
    return sum / 8;
}

Eigen::Vector3d stepAt(const CurvedGrid& grid, const Place& place, int axis, bool ofCell)
{
    if (ofCell)
        return overCorners(grid, place, [&](const Place& side) { return side[axis] == 0 ? -2.0 : 2.0; });
    Place low = place;
    Place high = place;
    low[axis] = std::max<Index>(place[axis] - 1, 0);
    high[axis] = std::min(place[axis] + 1, grid.points[axis] - 1);
    return (positionAt(grid, high) - positionAt(grid, low)) / static_cast<double>(high[axis] - low[axis]);
}

} // namespace

std::optional<std::array<Values, 3>> CurvedGrid::rectilinear() const
{
    std::array<Values, 3> coordinates;
    for (int axis = 0; axis < 3; ++axis)
        for (Place place{}; place[axis] < points[axis]; ++place[axis])
            coordinates[axis].push_back(positionAt(*this, place)[axis]);
    const double tolerance
        = 1e-6 * (positionAt(*this, {points[0] - 1, points[1] - 1, points[2] - 1}) - positionAt(*this, {})).norm();
    bool isStraight = true;
    forEachPlace(points, [&](const Place& place) {
        const Eigen::Vector3d expected(coordinates[0][place[0]], coordinates[1][place[1]], coordinates[2][place[2]]);
        isStraight = isStraight && (positionAt(*this, place) - expected).norm() <= tolerance;
    });
    return isStraight ? std::optional(coordinates) : std::nullopt;
}

Values CurvedGrid::sizes(const std::vector<int>& axes, bool ofCells) const
{
    Values sizes;
    forEachPlace(ofCells ? cellsOf(*this) : points, [&](const Place& place) {
        const auto step = [&](std::size_t i) { return stepAt(*this, place, axes[i], ofCells); };
        if (axes.size() == 1)
            sizes.push_back(step(0).norm());
        else if (axes.size() == 2)
            sizes.push_back(step(0).cross(step(1)).norm());
        else
            sizes.push_back(std::abs(step(0).cross(step(1)).dot(step(2))));
    });
    return sizes;
}

} // namespace halocline
