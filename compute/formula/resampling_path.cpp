#include "compute/formula/resampling.h"

#include "compute/core/error.h"
#include "compute/formula/cell_sizes.h"

#include <algorithm>

namespace halocline {

const TracedPath* Resampling::path()
{
    return distance() ? &m_path : nullptr;
}

PlaneOfCells Resampling::planeOf(const Grid& centres)
{
    const Dimension& y = *centres[0];
    const Dimension& x = *centres[1];
    const bool hasPlaces
        = m_known.mentions(GridQuantity::Longitude, nullptr) && m_known.mentions(GridQuantity::Latitude, nullptr);
    m_isOnSphere = hasPlaces || (x.metric == Metric::Longitude && y.metric == Metric::Latitude);
    const auto valuesOf = [&](const char* angle, const Dimension& axis) {
        Values steps = axis.allNodes();
        for (double& step : steps)
            step *= axis.nodes.empty() ? axis.spacing : 1;
        const NodeId node = hasPlaces ? m_graph.place(gridQuantity(m_known, angle), centres)
                                      : m_graph.table(&axis, steps, Units::one());
        if (axisOf(m_graph[node].grid, "time") && axisOf(m_graph[node].grid, "time")->size > 1)
            m_known.note("The path is placed on the grid of the first selected time.");
        Grid plane = m_graph[node].grid;
        std::erase_if(plane, [](const Dimension* dim) { return dim->isHorizontal(); });
        plane.insert(plane.end(), centres.begin(), centres.end());
        return m_scope.surveyor->valuesOf(m_graph.broadcast(node, plane), 0);
    };
    return {valuesOf("lon", x), valuesOf("lat", y),         y.size, x.size, x.isPeriodic(),
            !hasPlaces,         m_isOnSphere ? x.radius : 0};
}

const Dimension* Resampling::distance()
{
    if (m_distance || m_scope.path.empty() || !m_scope.surveyor)
        return m_distance;
    m_centres = m_known.usualGrid({Role::X, Role::Y}, {});
    if (m_centres.size() != 2)
        throw UsageError("--path needs cells in rows along x and y, and {} has none.", m_known.dataset().name);
    const PlaneOfCells plane = planeOf(m_centres);
    m_path = tracePath(m_scope.path, plane);
    const auto outside = std::ranges::count_if(m_path.rows, [](double row) { return std::isnan(row); });
    const auto rangeOf = [](const Values& values) {
        const Extremes range = extremesOf(*memorySource(values, {std::ssize(values)}));
        return fmt::format("from {:.6g} to {:.6g}", range.low, range.high);
    };
    const std::string extent = fmt::format("Its {} runs {}, and its {} {}.", m_isOnSphere ? "longitude" : "x",
                                           rangeOf(plane.x), m_isOnSphere ? "latitude" : "y", rangeOf(plane.y));
    if (outside == std::ssize(m_path.rows))
        throw UsageError("--path lies off the grid. {}", extent);
    if (outside > 0)
        m_known.warn(fmt::format("{} of the {} points of the path lie off the grid, and are gaps. {}", outside,
                                 m_path.rows.size(), extent));
    Dimension dim{.name = "distance",
                  .role = Role::X,
                  .topology = Topology::Bounded,
                  .units = m_isOnSphere ? "m" : m_centres[1]->units,
                  .isNamed = true,
                  .resampled = Resampled::Path};
    dim.setNodes(m_path.distances);
    return m_distance = m_graph.intern(dim.interior());
}

NodeId Resampling::alongPath(NodeId id)
{
    Grid from = m_graph[id].grid;
    for (const Dimension* dim : m_centres)
        if (!axisOf(from, dim->key()))
            from.push_back(dim);
    const Dimension& y = *axisOf(from, "y");
    const Dimension& x = *axisOf(from, "x");
    return m_graph.staged({.kind = Stage::Kind::Path,
                           .args = {id},
                           .from = from,
                           .to = withPath(from),
                           .taken = {{"y", Range{0, y.size}}, {"x", Range{0, x.size}}},
                           .path = pathTerms(m_path, y, x, m_centres[0]->first, m_centres[1]->first)},
                          m_graph[id].units);
}

} // namespace halocline
