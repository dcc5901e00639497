#include "compute/analysis/scenery/charting.h"

#include "compute/analysis/scenery/coasts.h"
#include "compute/core/modules.h"
#include "compute/modules/proj.h"

#include <algorithm>
#include <bitset>
#include <ranges>

namespace halocline {
namespace {

/// The longitudes and latitudes that a map covers.
struct Reach {
    double middle = 0; ///< The longitude of the centre.
    double halfWidth = 180;
    double south = -90;
    double north = 90;

    [[nodiscard]] bool circles() const { return halfWidth == 180; }
    [[nodiscard]] double offset(double longitude) const { return std::remainder(longitude - middle, 360); }
};

/// Between the cells' corners. The map ends at the widest stretch of longitudes that has none.
Reach reachOf(const Mosaic& cells)
{
    constexpr int narrowestEnd = 46;
    std::bitset<360> taken;
    for (const std::int32_t corner : cells.outlines)
        taken.set(static_cast<std::size_t>(std::floor(std::remainder(cells.points[corner].x, 360)) + 360) % 360);
    int widest = 0;
    int end = 0;
    for (int degree = 0, empty = 0; degree < 720; ++degree) {
        empty = taken[degree % 360] ? 0 : empty + 1;
        if (empty > widest)
            std::tie(widest, end) = std::pair(empty, degree + 1);
    }
    const auto [first, last] = std::ranges::minmax(
        cells.centres | std::views::transform([](MapPoint centre) { return std::isnan(centre.x) ? 0 : centre.x; }));
    const double own = (first + last) / 2;
    if (widest < narrowestEnd)
        return {90 * std::round(own / 90), 180, cells.low.y, cells.high.y};
    const double middle = end + (360.0 - widest) / 2;
    return {own + std::remainder(middle - own, 360), (360.0 - widest) / 2, cells.low.y, cells.high.y};
}

Projection usualProjection(const Reach& reach)
{
    if (!reach.circles())
        return Projection::Degrees;
    if (reach.south > 0 && reach.north > 75)
        return Projection::NorthPolar;
    if (reach.north < 0 && reach.south < -60)
        return Projection::SouthPolar;
    return reach.north - reach.south > 120 ? Projection::EqualEarth : Projection::Degrees;
}

/// About six of them span so many degrees.
double graticuleStep(double span)
{
    for (const double step : {60.0, 30.0, 20.0, 10.0})
        if (span > 4.5 * step)
            return step;
    const double decade = std::pow(10, std::floor(std::log10(span / 3)));
    const double rough = span / 3 / decade;
    return decade * (rough >= 5 ? 5 : std::min(std::floor(rough), 2.0));
}

class Charter {
public:
    Charter(const Outlines& outlines, Projection wanted)
        : m_cells(outlines.cells)
        , m_reach(reachOf(m_cells))
        , m_projection(wanted == Projection::Auto ? usualProjection(m_reach) : wanted)
    {
        constexpr double capEdge = 45;
        constexpr double mercatorEdge = 80;
        if (m_projection == Projection::NorthPolar)
            m_reach.south = m_reach.south < 0 ? capEdge : m_reach.south;
        if (m_projection == Projection::SouthPolar)
            m_reach.north = m_reach.north > 0 ? -capEdge : m_reach.north;
        if (m_projection == Projection::Mercator)
            std::tie(m_reach.south, m_reach.north)
                = std::pair(std::max(m_reach.south, -mercatorEdge), std::min(m_reach.north, mercatorEdge));
        if (isPolar() && m_reach.circles())
            m_reach.middle = 0;
        m_chart.followsAxes = outlines.followsAxes && m_projection == Projection::Degrees;
    }

    Chart run() &&
    {
        for (const auto [longitude, latitude] : m_cells.centres) {
            m_chart.longitudes.push_back(longitude);
            m_chart.latitudes.push_back(latitude);
        }
        addCells();
        if (m_chart.mosaic.owners.empty())
            throw UsageError("None of the cells lies within that map. Choose another --projection.");
        const Reach around = surroundings();
        addCoasts(around);
        addGraticule(around);
        chooseKind();
        return std::move(m_chart);
    }

private:
    [[nodiscard]] bool isPolar() const
    {
        return m_projection == Projection::NorthPolar || m_projection == Projection::SouthPolar;
    }

    void chooseKind()
    {
        using enum Chart::Kind;
        switch (m_projection) {
        case Projection::Degrees: m_chart.kind = Degrees; break;
        case Projection::EqualEarth: m_chart.kind = m_reach.circles() ? World : Regional; break;
        case Projection::Mercator: m_chart.kind = Regional; break;
        default: m_chart.kind = Polar;
        }
        const double latitude = std::clamp((m_reach.south + m_reach.north) / 2, -80.0, 80.0);
        if (m_chart.kind == Degrees && m_reach.north - m_reach.south < 120)
            m_chart.stretch = 1 / std::cos(latitude * radiansPerDegree);
    }

    /// Of points whose x counts from the middle of the map.
    void project(MapLine& points) const
    {
        const char* definition = nullptr;
        switch (m_projection) {
        case Projection::EqualEarth: definition = "+proj=eqearth +R=6371"; break;
        case Projection::Mercator: definition = "+proj=merc +R=6371"; break;
        case Projection::NorthPolar: definition = "+proj=stere +lat_0=90 +R=6371"; break;
        case Projection::SouthPolar: definition = "+proj=stere +lat_0=-90 +R=6371"; break;
        default:
            for (MapPoint& point : points)
                point.x += m_reach.middle;
            return;
        }
        const std::span coordinates(reinterpret_cast<double*>(points.data()), 2 * points.size());
        if (!HALOCLINE_FROM_MODULE("proj", haloclineProject)(definition, coordinates))
            throw Error("PROJ cannot make the map's projection.");
    }

    /// A piece across the edge of the map is drawn at both ends.
    void addCutPiece(Mosaic& flat, Index piece) const
    {
        const std::span outline = std::span(m_cells.outlines).subspan(piece * flat.corners, flat.corners);
        for (const double edge : {-180.0, 180.0}) {
            std::vector<std::int32_t> own;
            for (const std::int32_t corner : outline) {
                const MapPoint point = flat.points[corner];
                own.push_back(static_cast<std::int32_t>(flat.points.size()));
                flat.points.push_back({point.x * edge < 0 ? edge : point.x, point.y});
            }
            flat.addPiece(m_cells.owners[piece], own);
        }
    }

    /// In degrees from the middle of the map, and within its latitudes.
    [[nodiscard]] Mosaic cutCells() const
    {
        Mosaic flat{.corners = m_cells.corners};
        for (const MapPoint point : m_cells.points)
            flat.points.push_back({m_reach.offset(point.x), std::min(std::max(point.y, m_reach.south), m_reach.north)});
        for (Index piece = 0; piece < std::ssize(m_cells.owners); ++piece) {
            const std::span outline = std::span(m_cells.outlines).subspan(piece * flat.corners, flat.corners);
            const auto ends = [&](const std::vector<MapPoint>& points, double MapPoint::* part) {
                return std::ranges::minmax(outline | std::views::transform([&](auto i) { return points[i].*part; }));
            };
            const auto [south, north] = ends(m_cells.points, &MapPoint::y);
            const auto [west, east] = ends(flat.points, &MapPoint::x);
            if (north <= m_reach.south || south >= m_reach.north)
                continue;
            if (east - west > 180 && !isPolar())
                addCutPiece(flat, piece);
            else
                flat.addPiece(m_cells.owners[piece], outline);
        }
        return flat;
    }

    void addCells()
    {
        Mosaic flat = cutCells();
        Mosaic& drawn = m_chart.mosaic = {.points = std::move(flat.points), .corners = flat.corners};
        project(drawn.points);
        for (Index piece = 0; piece < std::ssize(flat.owners); ++piece)
            drawn.addPiece(flat.owners[piece], std::span(flat.outlines).subspan(piece * flat.corners, flat.corners));
        for (const MapPoint centre : m_cells.centres) {
            const bool isShown = centre.y >= m_reach.south && centre.y <= m_reach.north;
            drawn.centres.push_back(isShown ? MapPoint{m_reach.offset(centre.x), centre.y} : MapPoint());
        }
        project(drawn.centres);
        if (m_projection == Projection::Degrees)
            m_reach.halfWidth = std::min(std::max(m_reach.middle - drawn.low.x, drawn.high.x - m_reach.middle), 180.0);
    }

    /// All that the corners of the frame may show.
    [[nodiscard]] Reach surroundings() const
    {
        Reach around = m_reach;
        if (m_projection == Projection::Degrees || (m_reach.circles() && !isPolar()))
            return around;
        const double margin = (m_reach.north - m_reach.south) / 2;
        const double pole = m_projection == Projection::Mercator ? 85 : 90;
        around.halfWidth = std::min(2 * around.halfWidth, 180.0);
        around.south = std::max(around.south - margin, m_projection == Projection::NorthPolar ? -20 : -pole);
        around.north = std::min(around.north + margin, m_projection == Projection::SouthPolar ? 20 : pole);
        return around;
    }

    void addCoasts(const Reach& around)
    {
        MapLine all;
        for (const MapLine& shore : coastsAround({around.middle - around.halfWidth, around.south},
                                                 {around.middle + around.halfWidth, around.north})) {
            for (const MapPoint point : shore) {
                const bool isShown
                    = m_projection == Projection::Degrees || (point.y >= around.south && point.y <= around.north);
                const MapPoint next = isShown ? MapPoint{m_reach.offset(point.x), point.y} : MapPoint();
                if (!all.empty() && std::abs(next.x - all.back().x) > 180 && !isPolar())
                    all.emplace_back();
                all.push_back(next);
            }
            all.emplace_back();
        }
        project(all);
        m_chart.coasts = std::move(all);
    }

    void addGridLine(Metric of, double degrees, MapPoint from, MapPoint to)
    {
        constexpr int steps = 90;
        MapLine line;
        for (int step = 0; step <= steps; ++step)
            line.push_back({std::lerp(from.x, to.x, 1.0 * step / steps), std::lerp(from.y, to.y, 1.0 * step / steps)});
        project(line);
        m_chart.graticule.push_back({of, degrees, std::move(line)});
    }

    /// On a map in degrees, the ticks of the axes serve.
    void addGraticule(const Reach& around)
    {
        if (m_projection == Projection::Degrees)
            return;
        const auto multiples = [](double low, double high, double step) {
            Values all;
            for (const Index i :
                 indicesIn({std::llround(std::ceil(low / step)), std::llround(std::floor(high / step)) + 1}))
                all.push_back(static_cast<double>(i) * step);
            return all;
        };
        const double half = around.halfWidth;
        const double step = isPolar() && m_reach.circles() ? 30 : graticuleStep(2 * m_reach.halfWidth);
        for (const double longitude : multiples(around.middle - half, around.middle + half, step))
            addGridLine(Metric::Longitude, longitude, {longitude - around.middle, around.south},
                        {longitude - around.middle, around.north});
        for (const double latitude :
             multiples(around.south, around.north, graticuleStep(m_reach.north - m_reach.south)))
            if (std::abs(latitude) < 90)
                addGridLine(Metric::Latitude, latitude, {-half, latitude}, {half, latitude});
    }

    const Mosaic& m_cells;
    Reach m_reach;
    Projection m_projection;
    Chart m_chart;
};

} // namespace

Chart chartOf(const Outlines& outlines, Projection projection)
{
    if (!outlines.onSphere)
        return {.mosaic = outlines.cells, .units = outlines.units};
    return Charter(outlines, projection).run();
}

} // namespace halocline
