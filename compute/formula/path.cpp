#include "compute/formula/path.h"

#include "compute/core/error.h"

#include <Eigen/Dense>
#include <algorithm>

namespace halocline {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

constexpr Index mostPathPoints = 20000;

/// A place in space, so that distances need no care at the poles or the date line.
Vector3d placeOf(const PlaneOfCells& plane, double x, double y)
{
    if (plane.radius == 0)
        return {x, y, 0};
    const double east = x * radiansPerDegree;
    const double north = y * radiansPerDegree;
    return plane.radius * Vector3d(std::cos(north) * std::cos(east), std::cos(north) * std::sin(east), std::sin(north));
}

/// Finds fractional indices: the column, and then the row.
class PlaneSearch {
public:
    explicit PlaneSearch(const PlaneOfCells& plane)
        : m_plane(plane)
    {
        for (std::size_t i = 0; i < plane.x.size(); ++i)
            m_places.push_back(placeOf(plane, plane.x[i], plane.y[i]));
    }

    /// The median of the shorter sides of the cells.
    [[nodiscard]] double cellSize() const
    {
        Values sizes;
        for (Index j = 0; j < m_plane.rows; ++j) {
            for (Index i = 0; i < m_plane.columns; ++i) {
                const double across = i > 0 ? (at(i, j) - at(i - 1, j)).norm() : HUGE_VAL;
                const double size = std::min(across, j > 0 ? (at(i, j) - at(i, j - 1)).norm() : HUGE_VAL);
                if (size > 0 && size < HUGE_VAL)
                    sizes.push_back(size);
            }
        }
        if (sizes.empty())
            throw UsageError("--path needs a grid whose cells lie in different places.");
        std::ranges::nth_element(sizes, sizes.begin() + std::ssize(sizes) / 2);
        return sizes[sizes.size() / 2];
    }

    /// Gaps for a point beyond the outermost cells.
    Vector2d find(double x, double y)
    {
        if (m_plane.isRectilinear)
            return {alongAxis(x, true), alongAxis(y, false)};
        const Vector3d target = placeOf(m_plane, x, y);
        m_last = m_last.hasNaN() ? m_last : approach(target, m_last);
        if (m_last.hasNaN())
            m_last = approach(target, nearestTo(target));
        return m_last;
    }

private:
    [[nodiscard]] const Vector3d& at(Index column, Index row) const
    {
        return m_places[row * m_plane.columns + (column + m_plane.columns) % m_plane.columns];
    }

    [[nodiscard]] double alongAxis(double value, bool isX) const
    {
        const Index size = isX ? m_plane.columns : m_plane.rows;
        const auto node = [&](Index i) { return isX ? m_plane.x[i % size] : m_plane.y[i * m_plane.columns]; };
        const auto apart
            = [&](double a, double b) { return isX && m_plane.radius > 0 ? std::remainder(a - b, 360) : a - b; };
        const bool closes = isX && m_plane.wraps && m_plane.radius > 0;
        const Index steps = closes ? size : size - 1;
        for (Index i = 0; i < steps; ++i) {
            const double share = apart(value, node(i)) / apart(node(i + 1), node(i));
            if (share >= (i == 0 && !closes ? -0.5 : 0) && share <= (i == steps - 1 && !closes ? 1.5 : 1))
                return static_cast<double>(i) + share;
        }
        return size == 1 ? 0 : gap;
    }

    [[nodiscard]] Vector2d nearestTo(const Vector3d& target) const
    {
        const auto distance
            = [&](const Vector3d& place) { return place.hasNaN() ? HUGE_VAL : (place - target).squaredNorm(); };
        const auto [row, column]
            = std::div(std::ranges::min_element(m_places, {}, distance) - m_places.begin(), m_plane.columns);
        return {column, row};
    }

    /// Newton's method on the bilinear map of each cell that it passes.
    [[nodiscard]] Vector2d approach(const Vector3d& target, Vector2d index) const
    {
        const Vector2d sizes(m_plane.columns, m_plane.rows);
        for (int round = 0; round < 30 && !index.hasNaN(); ++round) {
            index.x() = m_plane.wraps ? std::fmod(index.x() + sizes.x(), sizes.x()) : index.x();
            const Vector2d corner
                = index.array().floor().min(sizes.array() - Eigen::Array2d(m_plane.wraps ? 1 : 2, 2)).max(0);
            const auto i = static_cast<Index>(corner.x());
            const auto j = static_cast<Index>(corner.y());
            const Vector2d share = index - corner;
            const Vector3d twist = at(i + 1, j + 1) - at(i + 1, j) - at(i, j + 1) + at(i, j);
            const Vector3d alongRow = at(i + 1, j) - at(i, j);
            const Vector3d alongColumn = at(i, j + 1) - at(i, j) + share.x() * twist;
            // The third unknown is the distance from the cell's surface, straight up.
            Eigen::Matrix3d slopes;
            slopes << alongRow + share.y() * twist, alongColumn, m_plane.radius > 0 ? target : Vector3d::UnitZ();
            const Vector3d step
                = slopes.inverse() * (target - at(i, j) - share.x() * alongRow - share.y() * alongColumn);
            index += step.head<2>().cwiseMax(-2).cwiseMin(2);
            const bool isInside
                = (index.array() >= -0.5).all()
                  && (index.array() <= sizes.array() - Eigen::Array2d(m_plane.wraps ? 0 : 0.5, 0.5)).all();
            if (step.head<2>().norm() < 1e-9)
                return isInside && std::abs(step.z()) < 0.5 ? index : Vector2d(gap, gap);
        }
        return {gap, gap};
    }

    const PlaneOfCells& m_plane;
    std::vector<Vector3d> m_places;
    Vector2d m_last{gap, gap};
};

/// Many points of the line, with their distances along it.
TracedPath finePolyline(const std::vector<PathCorner>& corners, const PlaneOfCells& plane)
{
    constexpr int stepsEach = 2000;
    TracedPath fine{{0}, {corners[0].x}, {corners[0].y}};
    for (std::size_t leg = 1; leg < corners.size(); ++leg) {
        for (int step = 1; step <= stepsEach; ++step) {
            const Vector3d last = placeOf(plane, fine.x.back(), fine.y.back());
            fine.x.push_back(std::lerp(corners[leg - 1].x, corners[leg].x, step / double{stepsEach}));
            fine.y.push_back(std::lerp(corners[leg - 1].y, corners[leg].y, step / double{stepsEach}));
            fine.distances.push_back(fine.distances.back()
                                     + (placeOf(plane, fine.x.back(), fine.y.back()) - last).norm());
        }
    }
    return fine;
}

/// The two elements around a fractional index of centres, and the share of each.
std::array<std::pair<Index, double>, 2> neighboursOn(const Dimension& dim, double index, Index firstCentre)
{
    index += static_cast<double>(firstCentre - dim.first) + (dim.location == Location::Face ? 0.5 : 0);
    const auto low = static_cast<Index>(std::floor(index + 1e-9));
    const double share = index - static_cast<double>(low) < 1e-9 ? 0 : index - static_cast<double>(low);
    const Walk pair = Walk(2, low, 1).confined(dim.size, dim.isPeriodic());
    return {{{pair.at(0), 1 - share}, {pair.at(1), share}}};
}

} // namespace

TracedPath tracePath(const std::vector<PathCorner>& corners, const PlaneOfCells& plane)
{
    if (!plane.isRectilinear && std::min(plane.rows, plane.columns) < 2)
        throw UsageError("--path needs at least two rows and two columns of cells.");
    PlaneSearch finder(plane);
    const TracedPath fine = finePolyline(corners, plane);
    const double length = fine.distances.back();
    if (!(length > 0))
        throw UsageError("--path has no length, as its points are all the same.");
    const double steps = std::clamp<double>(std::round(length / finder.cellSize()), 1, mostPathPoints);
    TracedPath path;
    for (Index point = 0; point <= static_cast<Index>(steps); ++point) {
        const double distance = path.distances.emplace_back(length * static_cast<double>(point) / steps);
        const Index after = std::min(std::ranges::upper_bound(fine.distances, distance) - fine.distances.begin(),
                                     std::ssize(fine.x) - 1);
        const double stride = fine.distances[after] - fine.distances[after - 1];
        const double share = stride > 0 ? (distance - fine.distances[after - 1]) / stride : 1;
        path.x.push_back(std::lerp(fine.x[after - 1], fine.x[after], share));
        path.y.push_back(std::lerp(fine.y[after - 1], fine.y[after], share));
        const Vector2d index = finder.find(path.x.back(), path.y.back());
        path.columns.push_back(index.hasNaN() ? gap : index.x());
        path.rows.push_back(index.hasNaN() ? gap : index.y());
    }
    return path;
}

std::vector<PathTerm> pathTerms(const TracedPath& path, const Dimension& y, const Dimension& x, Index firstRow,
                                Index firstColumn)
{
    std::vector<PathTerm> terms;
    for (Index point = 0; point < std::ssize(path.rows); ++point) {
        if (std::isnan(path.rows[point]))
            continue;
        const auto before = std::ssize(terms);
        for (const auto& [row, rowShare] : neighboursOn(y, path.rows[point], firstRow))
            for (const auto& [column, columnShare] : neighboursOn(x, path.columns[point], firstColumn))
                if (rowShare * columnShare > 0)
                    terms.push_back({point, row, column, rowShare * columnShare});
        std::ranges::max_element(terms.begin() + before, terms.end(), {}, &PathTerm::weight)->isNearest = true;
    }
    return terms;
}

} // namespace halocline
