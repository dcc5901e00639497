#include "compute/formula/derivatives.h"

#include "compute/core/error.h"
#include "compute/field/dates.h"
#include "compute/formula/cell_sizes.h"

#include <algorithm>

namespace halocline {
namespace {

NodeId perWidth(Graph& graph, NodeId difference, const Dimension* dim, double scale, const Units& length)
{
    const Units units = graph[difference].units / length;
    // On an even axis, one number saves a stream of loads, and averages out the rounding of the coordinates.
    const double even
        = dim->edges.empty() ? dim->spacing : (dim->edges.back() - dim->edges.front()) / static_cast<double>(dim->size);
    if (!dim->isStretched())
        return graph.apply(Op::Multiply, {difference, graph.constant(1 / (scale * even))}, units);
    std::vector<double> inverses(dim->size);
    for (Index i = 0; i < dim->size; ++i)
        inverses[i] = 1 / (scale * dim->width(i));
    return graph.apply(Op::Multiply, {difference, graph.table(dim, std::move(inverses), length.power(-1))}, units);
}

/// -1 where x runs westward or y southward, so that the derivative does not depend on the order of storage.
double directionOf(const Dimension& dim)
{
    return dim.hasCoordinates() && dim.size > 1 && dim.stepAfter(0) < 0 ? -1 : 1;
}

NodeId dividedBy(Graph& graph, NodeId difference, NodeId length, double direction)
{
    const NodeId step = direction < 0 ? graph.apply(Op::Multiply, {length, graph.constant(-1)}) : length;
    return graph.apply(Op::Divide, {difference, step});
}

NodeId horizontalSlope(KnownGrid& known, NodeId difference, const Dimension* to)
{
    Graph& graph = known.graph();
    const Grid& grid = graph[difference].grid;
    const Variable* field = anchorOf(graph[difference]);
    if (const auto length = statedLength(known, to->role, grid, field))
        return dividedBy(graph, difference, length.node, directionOf(*to));
    warnOfUnitSpacing(known, *to, field);
    const auto metres = to->metric == Metric::Linear ? Units(to->units).inMetres() : to->radius * radiansPerDegree;
    const NodeId slope = perWidth(graph, difference, to, metres.value_or(1), Units(metres ? "m" : to->units));
    if (to->metric != Metric::Longitude)
        return slope;
    const Dimension* latitude = axisOf(grid, "y");
    if (!latitude || latitude->metric != Metric::Latitude)
        throw UsageError("A derivative along longitude needs a latitude axis.");
    const NodeId secants = graph.apply(Op::Divide, {graph.constant(1), cosines(graph, latitude, gap)});
    return graph.apply(Op::Multiply, {slope, secants});
}

NodeId verticalSlope(KnownGrid& known, NodeId difference, const Dimension* to, Vertical vertical)
{
    Graph& graph = known.graph();
    const Grid& grid = graph[difference].grid;
    const Variable* field = anchorOf(graph[difference]);
    if (const auto step = verticalStep(known, GridQuantity::Height, grid, field))
        return dividedBy(graph, difference, step.node, 1);
    const double upward = to->downward ? -1 : 1;
    if (holdsLevels(known, *to, field)) {
        if (const auto thickness = known.on(GridQuantity::Dz, grid, field))
            return dividedBy(graph, difference, thickness.node, upward * directionOf(*to));
        if (vertical == Vertical::MetresUpward)
            throw UsageError("It needs heights, and z holds levels or pressures.");
        if (const auto step = verticalStep(known, GridQuantity::Pressure, grid, field)) {
            known.warn("The file gives no heights, so ddz is per pascal.");
            return dividedBy(graph, difference, step.node, 1);
        }
    }
    warnOfUnitSpacing(known, *to, field);
    if (vertical == Vertical::AsStored)
        return perWidth(graph, difference, to, 1, Units(intervalUnits(to->units)));
    const auto metres = Units(to->units).inMetres();
    return perWidth(graph, difference, to, upward * metres.value_or(1), Units(metres ? "m" : to->units));
}

/// At the new levels themselves, from their two neighbours, in the units that the model's own would give.
NodeId slopeOnNewLevels(KnownGrid& known, NodeId operand, const Dimension* to, Vertical vertical)
{
    if (to->role != Role::Z)
        throw UsageError("Values along a path have no derivative along x or y. Take it inside the prime or the mean.");
    Graph& graph = known.graph();
    const bool inMetres = vertical == Vertical::MetresUpward || known.mentions(GridQuantity::Height, nullptr);
    const NodeId own = inMetres ? gridQuantity(known, "height") : graph.coordinate(known.usualGrid({Role::Z}, {})[0]);
    const NodeId coordinate = graph.place(own, graph[operand].grid);
    const auto across = [&](NodeId id) {
        return graph.stencil(Term::Kind::Move, graph.stencil(Term::Kind::Difference, id, to),
                             axisOf(graph[operand].grid, "z"));
    };
    known.note("Derivatives of primes and means are taken between the new levels, so they need close ones.");
    return graph.apply(Op::Divide, {across(operand), across(coordinate)});
}

NodeId alongAxis(KnownGrid& known, NodeId operand, Role role)
{
    return derivative(known, operand, role, Vertical::AsStored);
}

/// The derivative of a velocity times the length across it, over that length: the form in which models conserve flow.
/// noNode unless the facts give that length.
NodeId fluxDerivative(KnownGrid& known, NodeId velocity, Role along)
{
    Graph& graph = known.graph();
    const Role across = along == Role::X ? Role::Y : Role::X;
    const Variable* field = anchorOf(graph[velocity]);
    const auto length = statedLength(known, across, graph[velocity].grid, field);
    if (!length)
        return noNode;
    const NodeId slope = alongAxis(known, graph.apply(Op::Multiply, {velocity, length.node}), along);
    return graph.apply(Op::Divide, {slope, cellLength(known, across, graph[slope].grid, field)});
}

/// ddx(first) and ddy(second), joined by `op`.
NodeId horizontalPair(KnownGrid& known, Op op, NodeId first, NodeId second)
{
    Graph& graph = known.graph();
    const NodeId alongX = fluxDerivative(known, first, Role::X);
    const NodeId alongY = fluxDerivative(known, second, Role::Y);
    if (alongX != noNode && alongY != noNode)
        return graph.apply(op, {alongX, alongY});
    const NodeId flat = graph.apply(op, {alongAxis(known, first, Role::X), alongAxis(known, second, Role::Y)});
    if (std::ranges::count(graph[flat].grid, Metric::Latitude, &Dimension::metric) == 0)
        return flat;
    const NodeId metricTerm = graph.apply(Op::Multiply, {curvature(known), second});
    return graph.apply(op == Op::Add ? Op::Subtract : Op::Add, {flat, metricTerm});
}

} // namespace

NodeId derivative(KnownGrid& known, NodeId operand, Role role, Vertical vertical)
{
    Graph& graph = known.graph();
    const Grid& grid = graph[operand].grid;
    if (role != Role::Z && !axisOf(grid, nameOf(role)) && std::ranges::any_of(grid, &Dimension::isMesh))
        throw UsageError("The cells of a mesh lie in no rows, so it has no derivative along {}.", nameOf(role));
    const std::string key = known.dataset().axisKey(nameOf(role));
    const Dimension* from = axisOf(grid, key);
    if (from && from->isResampled() && from->size == 1)
        throw UsageError("A derivative of a prime or a mean is taken between the new levels, so it needs several.");
    if (!from || from->size == 1) {
        const auto axes = known.dataset().axes();
        if (!graph[operand].floating && std::ranges::find(axes, key, &Dimension::key)->size != 1)
            throw UsageError("The operand has only one point along {}, so its derivative is unknown.", key);
        return graph.apply(Op::Multiply, {operand, graph.constant(0)}, graph[operand].units / Units("m"));
    }
    if (!from->ordered)
        throw UsageError("The coordinates of axis {} are in no order, so it has no derivative.", key);
    const Dimension* to = known.dualOf(*from);
    if (to->isResampled())
        return slopeOnNewLevels(known, operand, to, vertical);
    const NodeId difference = graph.stencil(Term::Kind::Difference, operand, to);
    if (role == Role::Z)
        return verticalSlope(known, difference, to, vertical);
    if (axisOf(grid, "z") && known.mentions(GridQuantity::Height, anchorOf(graph[operand])))
        known.note("Horizontal derivatives follow the model levels, which slope.");
    return horizontalSlope(known, difference, to);
}

Values secondsOf(const Dimension& time, Values coordinates)
{
    const auto dates = TimeUnits::parse(time.nodeUnits(), time.calendar);
    const auto unit = secondsIn(intervalUnits(time.nodeUnits()));
    const double first = coordinates.front();
    for (double& value : coordinates)
        value = dates && !unit ? dates->secondsSince1970(value) - dates->secondsSince1970(first)
                               : (value - first) * unit.value_or(1);
    return coordinates;
}

Units unitsOfSeconds(KnownGrid& known, const Dimension& time)
{
    if (TimeUnits::parse(time.nodeUnits(), time.calendar) || secondsIn(intervalUnits(time.nodeUnits())))
        return Units("s");
    if (time.isNamed)
        known.warn(time.hasCoordinates()
                       ? "The file does not say how long a unit of its time is, so that unit stands for a second."
                       : "The file has no times, so its records are taken to be a second apart.");
    return Units(time.nodeUnits());
}

/// The slopes before and after a record, each weighted by the other's length, which is exact for a parabola.
NodeId timeDerivative(KnownGrid& known, NodeId operand)
{
    Graph& graph = known.graph();
    const Dimension* records = axisOf(graph[operand].grid, "time");
    if (!records || records->size < 2 || !records->ordered)
        throw UsageError("ddt needs at least two times, in order, and the operand has {}.",
                         !records || records->size < 2 ? "one" : "times that repeat or step back");
    const Values seconds = secondsOf(*records, records->allNodes());
    const Index last = records->size - 1;
    Values ofMean(records->size);
    Values ofChange(records->size);
    for (Index i = 0; i <= last; ++i) {
        const double before = i > 0 ? seconds[i] - seconds[i - 1] : HUGE_VAL;
        const double after = i < last ? seconds[i + 1] - seconds[i] : HUGE_VAL;
        const double earlier = i == 0 ? 0 : 1 / (before * (1 + before / after));
        const double later = i == last ? 0 : 1 / (after * (1 + after / before));
        ofMean[i] = earlier + later;
        ofChange[i] = (later - earlier) / 2;
    }
    const Dimension between{
        .name = "time", .role = Role::Time, .location = Location::Face, .size = last + 2, .first = records->first};
    const NodeId steps = graph.stencil(Term::Kind::Difference, operand, graph.intern(between));
    const Units rate = unitsOfSeconds(known, *records).power(-1);
    const auto term = [&](Term::Kind kind, const Values& factors) {
        return graph.apply(Op::Multiply, {graph.stencil(kind, steps, records), graph.table(records, factors, rate)});
    };
    return graph.apply(Op::Add, {term(Term::Kind::Move, ofMean), term(Term::Kind::Difference, ofChange)});
}

NodeId curl(KnownGrid& known, NodeId u, NodeId v)
{
    return horizontalPair(known, Op::Subtract, v, u);
}

NodeId divergence(KnownGrid& known, NodeId u, NodeId v)
{
    return horizontalPair(known, Op::Add, u, v);
}

NodeId curvature(KnownGrid& known)
{
    Graph& graph = known.graph();
    const auto axes = known.dataset().axes();
    const auto latitude = std::ranges::find(axes, Metric::Latitude, &Dimension::metric);
    if (latitude == axes.end())
        throw UsageError("'curvature' needs a latitude axis.");
    const NodeId degrees = graph.coordinate(graph.intern(latitude->interior()));
    const NodeId angle = graph.apply(Op::Multiply, {degrees, graph.constant(radiansPerDegree)});
    const NodeId tangent = graph.apply(functionNamed("tan"), {angle});
    return graph.apply(Op::Divide, {tangent, graph.constant(latitude->radius)}, Units("m-1"));
}

} // namespace halocline
