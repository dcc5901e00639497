#include "compute/formula/graph.h"

#include "compute/core/error.h"
#include "compute/field/dates.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace halocline {
namespace {

constexpr NodeId maxNodes = 50000;
constexpr int maxDepth = 8192;

bool sameAxis(const Dimension& a, const Dimension& b)
{
    const auto near = [tolerance = std::max(a.coordinateNoise(), b.coordinateNoise())](double x, double y) {
        return x == y || std::abs(x - y) <= tolerance;
    };
    return a.key() == b.key() && a.location == b.location && a.size == b.size && a.first == b.first
           && a.resampled == b.resampled && std::ranges::equal(a.nodes, b.nodes, near);
}

} // namespace

std::optional<double> Graph::constantOf(NodeId id) const
{
    const Node& node = m_nodes[id];
    return node.kind == Term::Kind::Constant ? std::optional(std::bit_cast<double>(node.bits)) : std::nullopt;
}

const Dimension* Graph::intern(const Dimension& interior)
{
    const auto found
        = std::ranges::find_if(m_dimensions, [&](const Dimension& dim) { return sameAxis(dim, interior); });
    return found == m_dimensions.end() ? &m_dimensions.emplace_back(interior) : &*found;
}

NodeId Graph::add(Node node)
{
    if (size() > maxNodes || node.depth > maxDepth)
        throw UsageError("With their definitions written out, the quantities pass the limit of {} operations, or of "
                         "{} in a chain.",
                         maxNodes, maxDepth);
    const auto [entry, isNew] = m_known.try_emplace(node, size());
    if (isNew)
        m_nodes.push_back(std::move(node));
    return entry->second;
}

NodeId Graph::derived(Term term, const Units& units)
{
    Node node{std::move(term), units};
    node.floating = node.kind == Term::Kind::Apply;
    node.hasPrime = node.kind == Term::Kind::Prime;
    for (const NodeId arg : node.args) {
        const Node& operand = m_nodes[arg];
        node.floating = node.floating && operand.floating;
        node.hasPrime = node.hasPrime || operand.hasPrime;
        node.depth = std::max(node.depth, operand.depth + 1);
        for (const std::string& key : operand.consumed)
            addOnce(node.consumed, key);
        const bool isMask = arg != node.args[0] && (node.op == Op::Keep || node.kind == Term::Kind::Prime);
        for (const Variable* field : operand.fields)
            if (!isMask && std::ranges::find(node.fields, field) == node.fields.end())
                node.fields.push_back(field);
    }
    return add(std::move(node));
}

NodeId Graph::constant(double value)
{
    Node node{{.bits = std::bit_cast<std::uint64_t>(value)}, Units::one()};
    node.floating = true;
    return add(std::move(node));
}

NodeId Graph::field(const Variable& variable, int component)
{
    Term term{.kind = Term::Kind::Array, .variable = &variable, .component = component};
    for (const Dimension& dim : variable.dims)
        term.grid.push_back(intern(dim.interior()));
    return add({std::move(term), Units(variable.units), {&variable}});
}

NodeId Graph::table(const Dimension* dim, std::vector<double> values, const Units& units)
{
    const std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
    NodeId& id = m_knownTables.try_emplace({dim, units.text() + "\n" + bytes}, noNode).first->second;
    return id = id == noNode ? newTable(dim, std::move(values), units) : id;
}

NodeId Graph::newTable(const Dimension* dim, std::vector<double> values, const Units& units)
{
    const Variable& variable = m_tables.emplace_back(makeVariable("", memorySource(std::move(values), {dim->size})));
    return add({{.kind = Term::Kind::Array, .grid = {dim}, .variable = &variable}, units});
}

NodeId Graph::coordinate(const Dimension* dim)
{
    if (const auto known = m_coordinates.find(dim); known != m_coordinates.end())
        return known->second;
    std::vector<double> values(dim->size);
    for (Index i = 0; i < dim->size; ++i)
        values[i] = dim->node(i);
    const NodeId id
        = newTable(dim, std::move(values), dim->nodes.empty() ? Units::one() : Units(intervalUnits(dim->units)));
    m_nodes[id].floating = true;
    return m_coordinates[dim] = id;
}

NodeId Graph::floating(const Grid& usual, std::function<NodeId(const Grid&)> on)
{
    const NodeId value = on(usual);
    const NodeId id = derived({.kind = Term::Kind::Apply,
                               .op = Op::Multiply,
                               .args = {value, constant(1)},
                               .grid = mergeGrids(usual, m_nodes[value].grid),
                               .bits = m_floaters.size() + 1},
                              m_nodes[value].units);
    m_nodes[id].floating = true;
    m_floaters[id] = std::move(on);
    return id;
}

Grid Graph::gridOf(const std::vector<NodeId>& args) const
{
    Grid grid;
    for (const bool floating : {false, true})
        for (const NodeId arg : args)
            if (m_nodes[arg].floating == floating)
                grid = mergeGrids(grid, m_nodes[arg].grid);
    return grid;
}

Units Graph::unitsOf(Op op, const std::vector<NodeId>& args) const
{
    const Units& first = m_nodes[args[0]].units;
    switch (operation(op).units) {
    case UnitsRule::Product: return first * m_nodes[args[1]].units;
    case UnitsRule::Quotient: return first / m_nodes[args[1]].units;
    case UnitsRule::Root: return first.power(0.5);
    case UnitsRule::None: return Units::one();
    case UnitsRule::Same: break;
    }
    if (op == Op::Keep)
        return first;
    // A bare number takes the units of what it meets.
    std::optional<Units> common;
    for (const NodeId arg : std::span(args).subspan(op == Op::Where ? 1 : 0))
        if (!constantOf(arg))
            common = !common || *common == m_nodes[arg].units ? m_nodes[arg].units : Units();
    return common.value_or(Units::one());
}

NodeId Graph::apply(Op op, std::vector<NodeId> args, const std::optional<Units>& units)
{
    if (std::ranges::all_of(args, [&](NodeId arg) { return constantOf(arg).has_value(); })) {
        const auto value = [&](std::size_t i) { return i < args.size() ? *constantOf(args[i]) : 0; };
        return constant(operation(op).evaluate(value(0), value(1), value(2)));
    }
    Grid grid = gridOf(args);
    for (NodeId& arg : args)
        arg = place(arg, grid);
    const Units resultUnits = units ? *units : unitsOf(op, args);
    return derived({.kind = Term::Kind::Apply, .op = op, .args = std::move(args), .grid = std::move(grid)},
                   resultUnits);
}

NodeId Graph::inUnits(NodeId id, const Units& units)
{
    if (m_nodes[id].units == units)
        return id;
    // Equal terms are one node, whatever their units, so the units are made part of the term.
    return derived({.kind = Term::Kind::Apply,
                    .op = Op::Multiply,
                    .args = {id, constant(1)},
                    .grid = m_nodes[id].grid,
                    .axes = {units.text()}},
                   units);
}

NodeId Graph::place(NodeId id, const Grid& grid)
{
    if (std::ranges::any_of(grid, &Dimension::isResampled)) {
        Grid ofModel = grid;
        std::erase_if(ofModel, [](const Dimension* dim) { return dim->isResampled(); });
        id = m_resample(m_nodes[id].floating ? refloat(id, ofModel) : id, grid);
    }
    if (m_nodes[id].floating)
        return refloat(id, grid);
    for (const Dimension* from : m_nodes[id].grid)
        if (const int axis = findAxis(grid, from->key()); axis >= 0 && needsMove(*from, *grid[axis]))
            id = stencil(Term::Kind::Move, id, grid[axis]);
    return id;
}

NodeId Graph::refloat(NodeId id, const Grid& grid)
{
    const Node& node = m_nodes[id];
    const auto target = [&](const Dimension* dim) {
        const int axis = findAxis(grid, dim->key());
        return axis < 0 ? dim : grid[axis];
    };
    if (std::ranges::all_of(node.grid, [&](const Dimension* dim) { return target(dim) == dim; }))
        return id;
    if (node.kind == Term::Kind::Array)
        return coordinate(target(node.grid[0]));
    NodeId& known = m_refloated.try_emplace({id, grid}, noNode).first->second;
    if (known == noNode && m_floaters.contains(id)) {
        Grid wanted = node.grid;
        std::ranges::transform(wanted, wanted.begin(), target);
        known = broadcast(m_floaters.at(id)(wanted), wanted);
    } else if (known == noNode) {
        std::vector<NodeId> args = node.args;
        for (NodeId& arg : args)
            arg = refloat(arg, grid);
        known = apply(node.op, std::move(args), node.units);
    }
    return known;
}

NodeId Graph::broadcast(NodeId id, const Grid& grid)
{
    id = place(id, grid);
    if (m_nodes[id].grid == grid)
        return id;
    return derived({.kind = Term::Kind::Apply, .op = Op::Multiply, .args = {id, constant(1)}, .grid = grid},
                   m_nodes[id].units);
}

NodeId Graph::stencil(Term::Kind kind, NodeId id, const Dimension* to)
{
    constexpr int deepestSearch = 8;
    const bool ontoLevels = to->role == Role::Z && to->location == Location::Centre;
    const NodeId water = ontoLevels && !m_water.empty() ? waterAbove(id, deepestSearch) : noNode;
    return water == noNode ? plainStencil(kind, id, to) : stencilAboveFloor(kind, id, to, water);
}

/// The cells above a floor on which this node is 0, or noNode.
NodeId Graph::waterAbove(NodeId id, int depth) const
{
    if (m_water.contains(id))
        return m_water.at(id);
    const Node& node = m_nodes[id];
    const bool keepsZero = node.kind == Term::Kind::Prime || node.op == Op::Abs || node.op == Op::Multiply;
    if (depth == 0 || !keepsZero)
        return noNode;
    const NodeId first = waterAbove(node.args[0], depth - 1);
    return first == noNode && node.op == Op::Multiply ? waterAbove(node.args[1], depth - 1) : first;
}

NodeId Graph::stencilAboveFloor(Term::Kind kind, NodeId id, const Dimension* to, NodeId water)
{
    const Units units = m_nodes[id].units;
    const Dimension& faces = *m_nodes[id].grid[findAxis(m_nodes[id].grid, to->key())];
    const NodeId closed = apply(Op::IfValid, {id, id, constant(0)}, units);
    NodeId result = plainStencil(kind, closed, to);
    if (to->size + lowNeighbourShift(faces, *to) == faces.size) {
        // The stencil has taken the last stored face for the floor too, so that share is taken out again.
        std::vector<double> shares(to->size);
        shares.back() = kind == Term::Kind::Move ? 0.5 : 1;
        const NodeId lastFace = plainStencil(Term::Kind::Move, closed, to);
        const NodeId excess = apply(Op::Multiply, {lastFace, table(to, std::move(shares), Units::one())});
        result = apply(Op::Subtract, {result, excess}, units);
    }
    // A cell whose faces both have gaps keeps them.
    const NodeId validFaces = plainStencil(Term::Kind::Move, apply(Op::IfValid, {id, constant(1), constant(0)}), to);
    return apply(Op::Keep, {apply(Op::Keep, {result, validFaces}), water});
}

NodeId Graph::plainStencil(Term::Kind kind, NodeId id, const Dimension* to)
{
    Grid grid = m_nodes[id].grid;
    const int axis = findAxis(grid, to->key());
    requireAlternating(*grid[axis], *to);
    grid[axis] = to;
    return derived({.kind = kind, .args = {id}, .grid = std::move(grid), .axes = {to->key()}}, m_nodes[id].units);
}

NodeId Graph::prime(Term term)
{
    const NodeId operand = term.args[0];
    return derived(std::move(term), m_nodes[operand].units);
}

NodeId Graph::staged(Stage stage, const Units& units)
{
    for (NodeId& arg : stage.args)
        arg = &arg == stage.args.data() ? broadcast(arg, stage.from) : place(arg, stage.from);
    const auto form
        = static_cast<unsigned>(stage.kind) << 8 | static_cast<unsigned>(stage.op) << 1 | (stage.backward ? 1 : 0);
    Term term{.kind = Term::Kind::Staged, .args = stage.args, .grid = stage.to, .bits = form};
    for (const auto& [key, indices] : stage.taken)
        term.axes.push_back(key);
    NodeId& id = m_stages.try_emplace(term, noNode).first->second;
    if (id != noNode)
        return id;
    Variable& variable = m_tables.emplace_back();
    term.variable = &variable;
    id = derived(std::move(term), units);
    Node& node = m_nodes[id];
    for (const std::string& key : node.axes)
        addOnce(node.consumed, key);
    for (const Dimension* dim : node.grid)
        variable.dims.push_back(*dim);
    variable.columnMajor = !node.fields.empty() && node.fields.front()->columnMajor;
    variable.source = std::make_shared<StagedSource>(std::move(stage), node.fields, variable.columnMajor);
    return id;
}

NodeId Graph::meanOf(NodeId prime)
{
    return derived({.kind = Term::Kind::Mean, .args = {prime}, .grid = m_nodes[prime].grid}, m_nodes[prime].units);
}

} // namespace halocline
