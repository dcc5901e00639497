#include "compute/formula/geometry.h"

#include "compute/core/error.h"
#include "compute/field/dates.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace halocline {
namespace {

constexpr double radiansPerDegree = std::numbers::pi / 180;

/// The file's own dual is preferred: only it knows whether the outermost faces are stored.
const Dimension* dualOf(Graph& graph, const Dataset& dataset, const Dimension& dim)
{
    for (const Variable& variable : dataset.variables)
        for (const Dimension& other : variable.dims)
            if (other.key() == dim.key() && other.location != dim.location && other.interiorSize() > 1
                && std::abs(other.interiorSize() - dim.size) <= 1)
                return graph.intern(other.interior());
    return graph.intern(dim.dual());
}

std::pair<NodeId, Units> inverseWidths(Graph& graph, const Dimension* dim)
{
    const bool angular = dim->metric != Metric::Linear;
    const double scale = angular ? dim->radius * radiansPerDegree : 1;
    const Units units = Units(angular ? "m" : intervalUnits(dim->units)).power(-1);
    // On an even axis, one number saves a stream of loads, and averages out the rounding of the coordinates.
    const double even
        = dim->edges.empty() ? dim->spacing : (dim->edges.back() - dim->edges.front()) / static_cast<double>(dim->size);
    if (!dim->isStretched())
        return {graph.constant(1 / (scale * even)), units};
    std::vector<double> inverses(dim->size);
    for (Index i = 0; i < dim->size; ++i)
        inverses[i] = 1 / (scale * dim->width(i));
    return {graph.table(dim, std::move(inverses), units), units};
}

/// 1 / cos(latitude), which is undefined at a pole.
NodeId secants(Graph& graph, const Dimension* latitude)
{
    std::vector<double> values;
    for (const double degrees : latitude->nodes)
        values.push_back(std::abs(degrees) < 90 ? 1 / std::cos(degrees * radiansPerDegree) : gap);
    return graph.table(latitude, std::move(values), Units::one());
}

double bandArea(double from, double to)
{
    const auto angle = [](double degrees) { return std::clamp(degrees, -90.0, 90.0) * radiansPerDegree; };
    // sin b − sin a, without its cancellation near the poles.
    return std::abs(2 * std::cos((angle(from) + angle(to)) / 2) * std::sin((angle(to) - angle(from)) / 2));
}

} // namespace

NodeId derivative(Graph& graph, const Dataset& dataset, NodeId operand, Role role)
{
    const std::string key = dataset.axisKey(nameOf(role));
    const Grid& grid = graph[operand].grid;
    const int axis = findAxis(grid, key);
    if (axis < 0 || grid[axis]->size == 1) {
        const auto axes = dataset.axes();
        if (!graph[operand].floating && std::ranges::find(axes, key, &Dimension::key)->size > 1)
            throw UsageError("The operand has only one point along {}, so its derivative is unknown.", key);
        return graph.apply(Op::Multiply, {operand, graph.constant(0)}, graph[operand].units / Units("m"));
    }
    if (!grid[axis]->ordered)
        throw UsageError("The coordinates of axis {} are in no order, so it has no derivative.", key);
    const Dimension* to = dualOf(graph, dataset, *grid[axis]);
    const NodeId difference = graph.stencil(Term::Kind::Difference, operand, to);
    const auto [inverses, perLength] = inverseWidths(graph, to);
    const NodeId slope = graph.apply(Op::Multiply, {difference, inverses}, graph[operand].units * perLength);
    if (to->metric != Metric::Longitude)
        return slope;
    const int latitude = findAxis(grid, "y");
    if (latitude < 0 || grid[latitude]->metric != Metric::Latitude)
        throw UsageError("A derivative along longitude needs a latitude axis.");
    return graph.apply(Op::Multiply, {slope, secants(graph, grid[latitude])});
}

NodeId curvature(Graph& graph, const Dataset& dataset)
{
    const auto axes = dataset.axes();
    const auto latitude = std::ranges::find(axes, Metric::Latitude, &Dimension::metric);
    if (latitude == axes.end())
        throw UsageError("'curvature' needs a latitude axis.");
    const NodeId degrees = graph.coordinate(graph.intern(latitude->interior()));
    const NodeId angle = graph.apply(Op::Multiply, {degrees, graph.constant(radiansPerDegree)});
    const NodeId tangent = graph.apply(functionNamed("tan"), {angle});
    return graph.apply(Op::Divide, {tangent, graph.constant(latitude->radius)}, Units("m-1"));
}

AxisWeights axisWeights(const Dimension& interior, bool withLongitude, bool halfWalls)
{
    const bool spherical = interior.metric == Metric::Latitude && withLongitude;
    const bool halved = halfWalls && interior.location == Location::Face && !interior.isPeriodic();
    if (interior.size == 1 || !interior.isSpatial() || !(spherical || halved || interior.isStretched()))
        return {};
    AxisWeights weights{.reason = spherical ? "cell area on the sphere" : "cell width in " + interior.key()};
    const auto edge
        = [&](Index i) { return interior.edges.empty() ? static_cast<double>(i) - 0.5 : interior.edges[i]; };
    for (Index i = 0; i < interior.size; ++i) {
        const double from = halved && i == 0 ? interior.node(i) : edge(i);
        const double to = halved && i == interior.size - 1 ? interior.node(i) : edge(i + 1);
        weights.values.push_back(spherical ? bandArea(from, to) : std::abs(to - from));
    }
    return weights;
}

} // namespace halocline
