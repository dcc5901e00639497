#include "compute/grid/spherical_cells.h"

#include "compute/field/sphere.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace halocline {
namespace {

using Point = std::array<double, 3>;

Point pointAt(double longitude, double latitude)
{
    const double across = std::cos(latitude * radiansPerDegree);
    if (!(std::abs(latitude) <= 90.001))
        return {gap, gap, gap};
    return {across * std::cos(longitude * radiansPerDegree), across * std::sin(longitude * radiansPerDegree),
            std::sin(latitude * radiansPerDegree)};
}

double dot(const Point& a, const Point& b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Point cross(const Point& a, const Point& b)
{
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Point combined(const Point& a, double factor, const Point& b)
{
    return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

double norm(const Point& a)
{
    return std::sqrt(dot(a, a));
}

/// An arc of a great circle, by its length and by a vector along the axis that it turns about.
struct Arc {
    double length = gap;
    Point axis{};
};

Arc arcOf(const Point& from, const Point& to)
{
    const Point axis = cross(from, to);
    return {std::atan2(norm(axis), dot(from, to)), axis};
}

/// The extent of the cell around point `i` of a line whose points lie `stride` apart.
Arc extentAt(const Point* point, Index i, Index count, Index stride)
{
    constexpr double largestRatio = 3;
    constexpr double shortest = 1e-13;
    const Arc before = i > 0 ? arcOf(point[-stride], *point) : Arc();
    const Arc after = i + 1 < count ? arcOf(*point, point[stride]) : Arc();
    if (!(before.length > shortest))
        return std::isnan(after.length) ? before : after;
    if (!(after.length > shortest) || after.length > largestRatio * before.length)
        return before;
    if (before.length > largestRatio * after.length)
        return after;
    return {(before.length + after.length) / 2, combined(before.axis, 1, after.axis)};
}

double areaBetween(const Arc& a, const Arc& b)
{
    const double scale = norm(a.axis) * norm(b.axis);
    return a.length * b.length * (scale > 0 ? norm(cross(a.axis, b.axis)) / scale : 0);
}

/// Puts the corners in order around the axis `up` through `middle`.
void sortAround(std::vector<Point>& corners, const Point& middle, const Point& up)
{
    const Point north = cross(up, combined(corners[0], -1, middle));
    const Point east = cross(north, up);
    std::ranges::sort(corners, {}, [&](const Point& corner) {
        const Point offset = combined(corner, -1, middle);
        return std::atan2(dot(offset, north), dot(offset, east));
    });
}

template <class PointOf>
Values areasOf(Index count, Index corners, bool onSphere, PointOf pointOf)
{
    Values areas(count / corners, gap);
    std::vector<Point> points;
    for (Index cell = 0; cell < std::ssize(areas); ++cell) {
        points.clear();
        for (Index i = cell * corners; i < (cell + 1) * corners; ++i)
            if (const Point point = pointOf(i); std::isfinite(norm(point)))
                points.push_back(point);
        if (points.size() < 3)
            continue;
        Point middle{};
        for (const Point& point : points)
            middle = combined(middle, 1 / static_cast<double>(points.size()), point);
        if (onSphere && !(norm(middle) > 0))
            continue;
        sortAround(points, middle, onSphere ? combined({}, 1 / norm(middle), middle) : Point{0, 0, 1});
        areas[cell] = 0;
        for (std::size_t i = 2; i < points.size(); ++i) {
            const auto& [a, b, c] = std::tie(points[0], points[i - 1], points[i]);
            const Point normal = cross(combined(b, -1, a), combined(c, -1, a));
            // The spherical excess, by Van Oosterom and Strackee's formula.
            areas[cell] += onSphere ? 2 * std::atan2(std::abs(dot(a, normal)), 1 + dot(a, b) + dot(b, c) + dot(c, a))
                                    : norm(normal) / 2;
        }
    }
    return areas;
}

} // namespace

Values measureLattice(const Lattice& lattice, LatticeMeasure measure)
{
    std::vector<Point> points(lattice.longitudes.size());
    std::ranges::transform(lattice.longitudes, lattice.latitudes, points.begin(), pointAt);
    Values sizes(points.size());
    for (Index i = 0; i < std::ssize(points); ++i) {
        const auto alongRow = [&] { return extentAt(&points[i], i % lattice.columns, lattice.columns, 1); };
        const auto alongColumn
            = [&] { return extentAt(&points[i], i / lattice.columns % lattice.rows, lattice.rows, lattice.columns); };
        switch (measure) {
        case LatticeMeasure::AlongRow: sizes[i] = alongRow().length; break;
        case LatticeMeasure::AlongColumn: sizes[i] = alongColumn().length; break;
        case LatticeMeasure::Area: sizes[i] = areaBetween(alongRow(), alongColumn());
        }
    }
    return sizes;
}

Values polygonAreas(const Values& longitudes, const Values& latitudes, Index corners)
{
    return areasOf(std::ssize(longitudes), corners, true,
                   [&](Index i) { return pointAt(longitudes[i], latitudes[i]); });
}

Values planePolygonAreas(const Values& x, const Values& y, Index corners)
{
    return areasOf(std::ssize(x), corners, false, [&](Index i) { return Point{x[i], y[i], 0}; });
}

double arcBetween(double longitudeA, double latitudeA, double longitudeB, double latitudeB)
{
    return arcOf(pointAt(longitudeA, latitudeA), pointAt(longitudeB, latitudeB)).length;
}

} // namespace halocline
