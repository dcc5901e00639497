#include "widgets/figure/map_layers.h"

#include "compute/field/units.h"
#include "widgets/figure/colour_scale.h"
#include "widgets/figure/map_cells.h"
#include "widgets/figure/slicing.h"

#include <Eigen/Dense>

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

using Direction = Eigen::Vector2d;

/// The directions on the paper in which a vector's two components point, at the cells of a map.
class PaperAxes {
public:
    PaperAxes(const HeatMap& map, bool isCompass)
        : m_map(map)
        , m_places(map)
        , m_isCompass(isCompass && map.chart && !map.chart->longitudes.empty())
    {
    }

    [[nodiscard]] MapPoint centre(Index cell) const { return m_places.centre(cell); }

    /// As columns.
    [[nodiscard]] Eigen::Matrix2d at(Index cell) const
    {
        if (!m_map.chart || m_map.chart->kind == Chart::Kind::Plane || m_map.yEdges.size() == 2)
            return Eigen::Matrix2d::Identity();
        Eigen::Matrix2d steps = stepsOf(&CellPlaces::centre, cell, HUGE_VAL);
        steps.row(1) *= m_map.chart->stretch;
        if (m_isCompass)
            steps *= stepsOf(&CellPlaces::angles, cell, 360).inverse();
        return steps.colwise().normalized();
    }

private:
    /// To a neighbour along each axis. Across the edge of the map it is far away, so the nearer one counts.
    [[nodiscard]] Eigen::Matrix2d stepsOf(MapPoint (CellPlaces::*pointOf)(Index) const, Index cell, double period) const
    {
        const auto [row, column] = std::div(cell, m_map.columns());
        const auto step = [&](Index stride, bool hasLow, bool hasHigh) {
            const auto between = [&](Index from, Index to) {
                const auto [start, end] = std::pair((m_places.*pointOf)(from), (m_places.*pointOf)(to));
                return Direction(std::remainder(end.x - start.x, period), end.y - start.y);
            };
            const Direction before = hasLow ? between(cell - stride, cell) : between(cell, cell + stride);
            const Direction after = hasHigh ? between(cell, cell + stride) : before;
            return after.norm() < before.norm() || before.hasNaN() ? after : before;
        };
        Eigen::Matrix2d steps;
        steps << step(1, column > 0, column + 1 < m_map.columns()),
            step(m_map.columns(), row > 0, row + 2 < std::ssize(m_map.yEdges));
        return steps;
    }

    const HeatMap& m_map;
    CellPlaces m_places;
    bool m_isCompass;
};

/// The cell nearest each point of an even mesh over the map.
Shape evenlySpreadCells(const HeatMap& map, const PaperAxes& paper, double stretch)
{
    const Rectangle bounds = drawnBounds(map);
    const double aspect = stretch > 0 ? stretch * (bounds.top - bounds.bottom) / (bounds.right - bounds.left) : 0.75;
    const double across = std::clamp(std::round(22 / std::sqrt(aspect)), 2.0, 60.0);
    const double up = std::clamp(std::round(across * aspect), 2.0, 60.0);
    std::vector<std::pair<double, Index>> nearest(static_cast<std::size_t>(across * up), {HUGE_VAL, -1});
    // Of a large map, enough cells that one lies within a pixel or two of each point.
    Index step = ceilDiv(std::ssize(map.values), 100000);
    while (std::gcd(step, map.columns()) > 1)
        ++step;
    for (Index cell = 0; cell < std::ssize(map.values); cell += step) {
        const MapPoint centre = paper.centre(cell);
        const double x = across * (centre.x - bounds.left) / (bounds.right - bounds.left);
        const double y = up * (centre.y - bounds.bottom) / (bounds.top - bounds.bottom);
        if (!(x >= 0 && x < across && y >= 0 && y < up))
            continue;
        auto& best = nearest[static_cast<std::size_t>(std::floor(y) * across + std::floor(x))];
        best = std::min(best, {std::abs(x - std::floor(x) - 0.5) + std::abs(y - std::floor(y) - 0.5), cell});
    }
    Shape cells;
    for (const auto& [distance, cell] : nearest)
        if (cell >= 0)
            cells.push_back(cell);
    return cells;
}

double roundLengthNear(double length)
{
    const double decade = std::pow(10, std::floor(std::log10(length)));
    return decade * std::ranges::min({1.0, 2.0, 5.0, 10.0}, {}, [&](double f) {
               return std::abs(std::log(f * decade / length));
           });
}

Arrows arrowsOf(const FigurePanel& panel, const Scenery& scenery, const Plane& plane)
{
    const HeatMap& map = *panel.map;
    const PaperAxes paper(map, scenery.arrowsAreCompass);
    const Shape cells = evenlySpreadCells(map, paper, panel.stretch);
    const Values u = someOfMap(scenery.arrows[0], plane.index, plane.x, plane.y, cells);
    const Values v = someOfMap(scenery.arrows[1], plane.index, plane.x, plane.y, cells);
    Arrows arrows;
    Values lengths;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const Index cell = cells[i];
        const Direction own(u[i], v[i]);
        const Direction drawn = (paper.at(cell) * own).normalized() * own.norm();
        if (!drawn.allFinite() || own.norm() == 0)
            continue;
        arrows.all.push_back({paper.centre(cell), drawn.x(), drawn.y()});
        lengths.push_back(own.norm());
    }
    if (lengths.empty())
        return arrows;
    std::ranges::sort(lengths);
    arrows.key = roundLengthNear(lengths[9 * lengths.size() / 10]);
    arrows.label = trimmed(fmt::format("{:g} {}", arrows.key, Units(scenery.arrows[0].units).pretty()));
    return arrows;
}

void addArrows(FigurePanel& panel, const Scenery& scenery, const Plane& plane, Figure& figure)
{
    const Chart* chart = panel.map->chart.get();
    const bool isMesh = plane.x == plane.y;
    if (isMesh && chart->kind != Chart::Kind::Degrees && chart->kind != Chart::Kind::Plane)
        return addOnce(figure.warnings, "Arrows on a mesh need --projection lonlat.");
    if (Units(scenery.arrows[0].units) != Units(scenery.arrows[1].units))
        addOnce(figure.warnings, "The components of --arrows differ in their units, so the directions may be wrong.");
    panel.map->arrows = arrowsOf(panel, scenery, plane);
    const std::string& second = scenery.arrows[1].name;
    if (scenery.arrows[1].dims[plane.y].role == Role::Z && !lowerCase(second).starts_with('w'))
        addOnce(figure.warnings, fmt::format("On this section, --arrows draws {} as the upward component.", second));
    if (chart && !chart->longitudes.empty())
        addOnce(figure.notes, scenery.arrowsAreCompass || isMesh
                                  ? "The arrows' components are taken as east and north."
                                  : "The arrows' components are taken along the grid's axes.");
}

/// The centre of the cell that is nearest, of some thousands.
MapPoint placeOfAngles(const Chart& chart, MapPoint angles)
{
    if (chart.kind == Chart::Kind::Degrees) {
        const double middle = (chart.mosaic.low.x + chart.mosaic.high.x) / 2;
        return {middle + std::remainder(angles.x - middle, 360), angles.y};
    }
    const double narrowing = std::cos(angles.y * radiansPerDegree);
    std::pair<double, std::size_t> nearest{HUGE_VAL, 0};
    for (std::size_t cell = 0; cell < chart.longitudes.size(); cell += (chart.longitudes.size() / 40000) | 1U) {
        const double east = narrowing * std::remainder(chart.longitudes[cell] - angles.x, 360);
        const double north = chart.latitudes[cell] - angles.y;
        if (east * east + north * north < nearest.first)
            nearest = {east * east + north * north, cell};
    }
    return chart.mosaic.centres[nearest.second];
}

} // namespace

std::shared_ptr<const Chart> chartFor(const Scenery* scenery, const std::string& quantity, const FigureOptions& options,
                                      std::size_t panel)
{
    if (!scenery || !scenery->charts.contains(quantity))
        return nullptr;
    const std::shared_ptr<const Chart>& chart = scenery->charts.at(quantity);
    return chart->followsAxes || !(options.xLimits->of(panel) || options.yLimits->of(panel)) ? chart : nullptr;
}

void putOnChart(FigurePanel& panel, std::shared_ptr<const Chart> chart, const Variable& variable, const Plane& plane,
                const std::optional<Box>& covered)
{
    const bool isMesh = plane.x == plane.y;
    const Shape columns = drawingOrder(variable.dims[plane.x]);
    const Shape rows = isMesh ? Shape{0} : drawingOrder(variable.dims[plane.y]);
    const Box box = covered.value_or(wholeBox({isMesh ? 1 : variable.dims[plane.y].size, variable.dims[plane.x].size}));
    HeatMap& map = *panel.map;
    if (product(shapeOf(box)) != std::ssize(chart->mosaic.centres))
        return;
    map.places.assign(chart->mosaic.centres.size(), -1);
    for (std::int32_t place = 0; const Index row : rows) {
        for (const Index column : columns) {
            if (row >= box[0].begin && row < box[0].end && column >= box[1].begin && column < box[1].end)
                map.places[(row - box[0].begin) * box[1].size() + column - box[1].begin] = place;
            ++place;
        }
    }
    panel.stretch = chart->stretch;
    if (chart->kind == Chart::Kind::Plane) {
        panel.x = {.name = "x", .units = chart->units, .tight = true};
        panel.y = {.name = "y", .units = chart->units, .tight = true};
    } else {
        panel.x = {.name = "Longitude", .tight = true, .metric = Metric::Longitude};
        panel.y = {.name = "Latitude", .tight = true, .metric = Metric::Latitude};
    }
    map.chart = std::move(chart);
}

void addLayers(FigurePanel& panel, const Scenery* scenery, const Variable& variable, const Plane& plane,
               bool withArrows, Figure& figure)
{
    const auto fits = [&](const Variable& layer) { return std::ranges::equal(layer.dims, variable.dims, looksAlike); };
    if (!scenery)
        return;
    if (withArrows && !scenery->arrows.empty() && fits(scenery->arrows[0]))
        addArrows(panel, *scenery, plane, figure);
    if (!scenery->contours || !fits(*scenery->contours))
        return;
    if (plane.x == plane.y)
        return addOnce(figure.warnings, "--contours needs cells in rows and columns, and these are a mesh.");
    const Variable& contours = *scenery->contours;
    panel.map->contours = mapOf(contours, plane.index, plane.x, plane.y).values;
    if (withArrows)
        panel.title += fmt::format("{}contours: {}", panel.title.empty() ? "" : "; ",
                                   labelWithUnits(typeset(contours.name), contours.units));
}

MapLine routeOn(const HeatMap& map, const std::vector<PathCorner>& corners)
{
    const bool onGlobe = map.chart && !map.chart->longitudes.empty();
    const int steps = onGlobe && map.chart->kind != Chart::Kind::Degrees ? 8 : 1;
    const Rectangle bounds = drawnBounds(map);
    MapLine route;
    for (std::size_t leg = 1; leg < corners.size(); ++leg) {
        for (int step = 0; step <= steps; ++step) {
            const MapPoint point{std::lerp(corners[leg - 1].x, corners[leg].x, 1.0 * step / steps),
                                 std::lerp(corners[leg - 1].y, corners[leg].y, 1.0 * step / steps)};
            const MapPoint drawn = onGlobe ? placeOfAngles(*map.chart, point) : point;
            if (steps > 1 && step > 0 && std::abs(drawn.x - route.back().x) > (bounds.right - bounds.left) / 2)
                route.emplace_back();
            route.push_back(drawn);
        }
    }
    return route;
}

} // namespace halocline
