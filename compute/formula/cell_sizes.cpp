#include "compute/formula/cell_sizes.h"

#include "compute/core/error.h"
#include "compute/field/sphere.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

using enum GridQuantity;

const Dimension* requireAxis(const Grid& grid, Role role)
{
    const Dimension* dim = axisOf(grid, nameOf(role));
    return dim ? dim : throw UsageError("The grid has no axis {}.", nameOf(role));
}

NodeId times(Graph& graph, NodeId a, NodeId b)
{
    return graph.apply(Op::Multiply, {a, b});
}

NodeId widthsOf(Graph& graph, const Dimension* dim, const std::function<double(Index)>& width, const Units& units)
{
    std::vector<double> widths(dim->size);
    for (Index i = 0; i < dim->size; ++i)
        widths[i] = std::abs(width(i));
    return graph.table(dim, std::move(widths), units);
}

NodeId axisLength(KnownGrid& known, const Dimension* dim, const Grid& grid, const Variable* field)
{
    Graph& graph = known.graph();
    if (dim->role == Role::Z && holdsLevels(known, *dim, field))
        throw UsageError("z holds levels or pressures, and the file does not give their thickness in metres. "
                         "integral and cumint can take pressure in place of z.");
    if (!dim->ordered || (dim->size == 1 && dim->hasCoordinates() && dim->edges.empty()))
        throw UsageError("The coordinates of axis {} do not tell the size of its cells.", dim->key());
    warnOfUnitSpacing(known, *dim, field);
    const bool angular = dim->metric != Metric::Linear;
    const auto metres = angular ? dim->radius * radiansPerDegree : Units(dim->units).inMetres();
    const NodeId widths = widthsOf(
        graph, dim, [&](Index i) { return metres.value_or(1) * dim->width(i); }, Units(metres ? "m" : dim->units));
    const Dimension* latitude = axisOf(grid, "y");
    if (dim->metric != Metric::Longitude)
        return widths;
    if (!latitude || latitude->metric != Metric::Latitude)
        throw UsageError("A length along longitude needs a latitude axis.");
    return times(graph, cosines(graph, latitude, 0), widths);
}

/// The plain mean of 179° and -179° would be 0°.
NodeId movedLongitude(Graph& graph, NodeId longitude, const Grid& grid)
{
    const NodeId plain = graph.place(longitude, grid);
    if (plain == longitude)
        return plain;
    const auto call
        = [&](const char* name, std::vector<NodeId> args) { return graph.apply(functionNamed(name), std::move(args)); };
    const NodeId angle = times(graph, longitude, graph.constant(radiansPerDegree));
    const NodeId mean
        = call("atan2", {graph.place(call("sin", {angle}), grid), graph.place(call("cos", {angle}), grid)});
    const NodeId degrees = times(graph, mean, graph.constant(1 / radiansPerDegree));
    const NodeId apart = times(graph, graph.apply(Op::Subtract, {degrees, plain}), graph.constant(1.0 / 180));
    const NodeId halfTurns = times(graph, call("round", {apart}), graph.constant(180));
    return graph.apply(Op::Add, {plain, halfTurns}, graph[plain].units);
}

NodeId angleOf(KnownGrid& known, Metric metric, const Grid& grid, const Variable* field)
{
    const bool isLongitude = metric == Metric::Longitude;
    if (const auto stated = known.nearest(isLongitude ? Longitude : Latitude, grid, field))
        return isLongitude ? movedLongitude(known.graph(), stated.node, grid) : known.graph().place(stated.node, grid);
    const auto axis = std::ranges::find(grid, metric, &Dimension::metric);
    if (axis == grid.end())
        throw UsageError("The grid has no {}.", isLongitude ? "longitudes" : "latitudes");
    return known.graph().table(*axis, (*axis)->nodes, Units((*axis)->units));
}

/// At the outermost faces, heights that are known at centres alone are half a cell further on.
NodeId statedLevel(KnownGrid& known, GridQuantity what, const Grid& grid, const Variable* field)
{
    Graph& graph = known.graph();
    const Dimension* z = requireAxis(grid, Role::Z);
    if (const auto own = known.nearest(what, grid, field, z->location))
        return graph.place(own.node, grid);
    const auto other = known.on(what, grid, field);
    if (!other || z->location == Location::Centre || z->size < 2)
        return other.node;
    const Dimension* centres = axisOf(graph[known.nearest(what, grid, field).node].grid, "z");
    std::vector<double> beyond(z->size);
    beyond.front() = centres && z->first == centres->first ? -0.5 : 0;
    beyond.back() = centres && z->first + z->size > centres->first + centres->size ? 0.5 : 0;
    const auto step = verticalStep(known, what, grid, field);
    if (!step)
        return other.node;
    return graph.apply(Op::Add, {other.node, times(graph, step.node, graph.table(z, std::move(beyond), Units::one()))});
}

NodeId heightOf(KnownGrid& known, const Grid& grid, const Variable* field)
{
    if (const NodeId stated = statedLevel(known, Height, grid, field); stated != noNode)
        return stated;
    const Dimension* z = requireAxis(grid, Role::Z);
    if (holdsLevels(known, *z, field))
        throw UsageError("z holds levels or pressures, and the file does not give their heights.");
    warnOfUnitSpacing(known, *z, field);
    const auto metres = Units(z->units).inMetres();
    std::vector<double> heights = z->allNodes();
    for (double& height : heights)
        height *= metres.value_or(1) * (z->downward ? -1 : 1) * (z->nodes.empty() ? z->spacing : 1);
    return known.graph().table(z, std::move(heights), Units(metres ? "m" : z->units));
}

NodeId pressureOf(KnownGrid& known, const Grid& grid, const Variable* field)
{
    if (const NodeId stated = statedLevel(known, Pressure, grid, field); stated != noNode)
        return stated;
    const Dimension* z = requireAxis(grid, Role::Z);
    const auto pascals = Units(z->nodeUnits()).inPascals();
    if (!pascals)
        throw UsageError("The file does not give the pressure of its levels.");
    return widthsOf(known.graph(), z, [&](Index i) { return *pascals * z->node(i); }, Units("Pa"));
}

/// A fact at one location along z, moved onto a grid along the other axes.
KnownGrid::Found atLevel(KnownGrid& known, GridQuantity what, const Grid& grid, const Variable* field, Location level)
{
    KnownGrid::Found found = known.nearest(what, grid, field, level);
    if (found)
        found.node = known.graph().place(found.node, withAxis(grid, axisOf(known.graph()[found.node].grid, "z")));
    return found;
}

struct NamedQuantity {
    std::vector<Role> roles;
    std::vector<GridQuantity> facts;
    std::function<NodeId(KnownGrid&, const Grid&, const Variable*)> on;
};

template <auto function, auto argument>
NodeId given(KnownGrid& known, const Grid& grid, const Variable* field)
{
    return function(known, argument, grid, field);
}

NodeId depthOf(KnownGrid& known, const Grid& grid, const Variable* field)
{
    return times(known.graph(), heightOf(known, grid, field), known.graph().constant(-1));
}

} // namespace

NodeId cosines(Graph& graph, const Dimension* latitude, double poles)
{
    std::vector<double> values;
    for (const double degrees : latitude->nodes)
        values.push_back(std::abs(degrees) < 90 ? std::cos(degrees * radiansPerDegree) : poles);
    return graph.table(latitude, std::move(values), Units::one());
}

double bandArea(double from, double to)
{
    const auto angle = [](double degrees) { return std::clamp(degrees, -90.0, 90.0) * radiansPerDegree; };
    // sin b − sin a, without its cancellation near the poles.
    return std::abs(2 * std::cos((angle(from) + angle(to)) / 2) * std::sin((angle(to) - angle(from)) / 2));
}

bool holdsLevels(KnownGrid& known, const Dimension& z, const Variable* field)
{
    if (Units(z.units).inMetres())
        return false;
    if (known.mentions(Dz, field) || known.mentions(Height, field) || known.mentions(Pressure, field)
        || Units(z.units).inPascals())
        return true;
    // With no lengths along any axis, the file is without dimensions, or a bare array.
    const std::vector<Dimension> axes = known.dataset().axes();
    const bool hasLengths = known.mentions(Dx, field) || std::ranges::any_of(axes, [](const Dimension& dim) {
                                return dim.metric != Metric::Linear || Units(dim.units).inMetres();
                            });
    return hasLengths && (!z.hasCoordinates() || !z.units.empty());
}

void warnOfUnitSpacing(KnownGrid& known, const Dimension& dim, const Variable* field)
{
    const GridQuantity what = dim.role == Role::X ? Dx : dim.role == Role::Y ? Dy : Dz;
    const bool hasLengths = dim.metric != Metric::Linear || Units(dim.units).inMetres();
    if (dim.role == Role::Z && hasLengths)
        return;
    if (known.warnOfAssumptions(what, field) || hasLengths)
        return;
    if ((dim.isNamed && !dim.hasCoordinates()) || known.mentions(what, field))
        known.warn(fmt::format("Axis {} has no lengths, so its cells are taken to be 1 wide. Give a file that has them "
                               "with --grid, or scale the formula by the true spacing.",
                               dim.key()));
}

KnownGrid::Found statedLength(KnownGrid& known, Role role, const Grid& grid, const Variable* field)
{
    return known.on(role == Role::X ? Dx : Dy, grid, field);
}

NodeId cellLength(KnownGrid& known, Role role, const Grid& grid, const Variable* field)
{
    const Dimension* dim = requireAxis(grid, role);
    if (const auto stated = role == Role::Z ? known.on(Dz, grid, field) : statedLength(known, role, grid, field))
        return stated.node;
    if (const auto step = role == Role::Z ? verticalStep(known, Height, grid, field) : KnownGrid::Found())
        return known.graph().apply(Op::Abs, {step.node});
    return axisLength(known, dim, grid, field);
}

NodeId stepFromCentres(Graph& graph, NodeId centres, const Dimension* z)
{
    const Dimension* faces = graph.intern(z->dual());
    std::vector<double> isInner(faces->size, 1);
    isInner.front() = isInner.back() = 0;
    const NodeId steps = graph.stencil(Term::Kind::Move, graph.stencil(Term::Kind::Difference, centres, faces), z);
    const NodeId share = graph.stencil(Term::Kind::Move, graph.table(faces, std::move(isInner), Units::one()), z);
    return graph.apply(Op::Divide, {steps, share});
}

KnownGrid::Found verticalStep(KnownGrid& known, GridQuantity what, const Grid& grid, const Variable* field)
{
    Graph& graph = known.graph();
    const Dimension* z = axisOf(grid, "z");
    if (!z || z->size < 2)
        return {};
    KnownGrid::Found faces = atLevel(known, what, grid, field, Location::Face);
    KnownGrid::Found centres = atLevel(known, what, grid, field, Location::Centre);
    const auto levelsOf = [&](const KnownGrid::Found& found) { return axisOf(graph[found.node].grid, "z"); };
    if (faces && !centres && levelsOf(faces)->size > 1) {
        const Dimension* between = z->location == Location::Centre ? z : known.dualOf(*z);
        centres = {graph.stencil(Term::Kind::Move, faces.node, between), faces.origin};
    }
    if (!centres || levelsOf(centres)->size < 2)
        return {};
    const Dimension* cells = levelsOf(centres);
    const bool hasAllFaces = faces && levelsOf(faces)->size == cells->size + 1;
    const NodeId ofCells = hasAllFaces ? graph.stencil(Term::Kind::Difference, faces.node, cells)
                                       : stepFromCentres(graph, centres.node, cells);
    if (z->location == Location::Centre)
        return {graph.place(ofCells, grid), centres.origin};
    // A face on a wall has one neighbour, and takes the step of that cell.
    const NodeId ofFaces = graph.stencil(Term::Kind::Difference, centres.node, z);
    return {graph.apply(Op::Where, {ofFaces, ofFaces, graph.place(ofCells, grid)}), centres.origin};
}

NodeId cellArea(KnownGrid& known, const Grid& grid, const Variable* field)
{
    Graph& graph = known.graph();
    if (const auto stated = known.on(Area, grid, field))
        return stated.node;
    const Dimension* x = requireAxis(grid, Role::X);
    const Dimension* y = requireAxis(grid, Role::Y);
    if (x->metric != Metric::Longitude || y->metric != Metric::Latitude || x->edges.empty() || y->edges.empty()
        || statedLength(known, Role::X, grid, field))
        return times(graph, cellLength(known, Role::Y, grid, field), cellLength(known, Role::X, grid, field));
    known.warnOfAssumptions(Area, field);
    const auto band = [&](Index i) { return y->radius * bandArea(y->edges[i], y->edges[i + 1]); };
    const auto sector = [&](Index i) { return x->radius * radiansPerDegree * x->width(i); };
    return times(graph, widthsOf(graph, y, band, Units("m")), widthsOf(graph, x, sector, Units("m")));
}

NodeId openThickness(KnownGrid& known, const Grid& grid, const Variable* field)
{
    const NodeId thickness = cellLength(known, Role::Z, grid, field);
    const auto open = known.nearest(OpenFraction, grid, field, requireAxis(grid, Role::Z)->location);
    return open ? times(known.graph(), known.graph().place(open.node, grid), thickness) : thickness;
}

NodeId cellVolume(KnownGrid& known, const Grid& grid, const Variable* field)
{
    if (const auto stated = known.on(Volume, grid, field))
        return stated.node;
    return times(known.graph(), openThickness(known, grid, field), cellArea(known, grid, field));
}

NodeId gridQuantity(KnownGrid& known, const std::string& name)
{
    using enum Role;
    static const std::map<std::string, NamedQuantity> quantities{
        {"dx", {{X, Y}, {Dx}, given<cellLength, X>}},
        {"dy", {{X, Y}, {Dy}, given<cellLength, Y>}},
        {"dz", {{Z}, {Dz, Height, OpenFraction}, openThickness}},
        {"area", {{X, Y}, {Area, Dx}, cellArea}},
        {"volume", {{X, Y, Z}, {Volume, Dz, Height, Area}, cellVolume}},
        {"lon", {{X}, {Longitude}, given<angleOf, Metric::Longitude>}},
        {"lat", {{Y}, {Latitude}, given<angleOf, Metric::Latitude>}},
        {"height", {{Z}, {Height}, heightOf}},
        {"depth", {{Z}, {Height}, depthOf}},
        {"pressure", {{Z}, {Pressure}, pressureOf}}};
    const auto found = quantities.find(name);
    if (found == quantities.end())
        return noNode;
    const NamedQuantity& quantity = found->second;
    return known.graph().floating(known.usualGrid(quantity.roles, quantity.facts),
                                  [&known, &quantity](const Grid& grid) { return quantity.on(known, grid, nullptr); });
}

} // namespace halocline
