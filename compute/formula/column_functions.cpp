#include "compute/formula/column_functions.h"

#include "compute/formula/cell_sizes.h"
#include "compute/formula/quantities.h"

#include <algorithm>

namespace halocline {
namespace {

/// The arguments of each: a for a value, x for an axis, and + for any more axes.
const std::map<std::string, std::pair<std::string_view, std::string_view>> columnForms{
    {"integral", {"ax+", "a, z"}}, {"sum", {"ax+", "a, x, y"}},  {"mean", {"ax+", "a, time"}},
    {"minover", {"ax+", "a, z"}},  {"maxover", {"ax+", "a, z"}}, {"cumint", {"ax", "a, -z"}},
    {"argmax", {"ax", "a, z"}},    {"argmin", {"ax", "a, z"}},   {"crossing", {"aax", "a, value, z"}},
    {"at", {"axa", "a, z, value"}}};

const Names verticalCoordinates{"height", "depth", "pressure"};

Grid without(Grid grid, const Names& keys)
{
    std::erase_if(grid, [&](const Dimension* dim) { return contains(keys, dim->key()); });
    return grid;
}

/// A longitude as the axis counts it.
NodeId withinTurn(Graph& graph, NodeId value, const Dimension& dim)
{
    const auto degrees = graph.constantOf(value);
    if (!degrees || dim.metric != Metric::Longitude)
        return value;
    return graph.constant(*degrees + 360 * std::ceil((std::ranges::min(dim.nodes) - *degrees) / 360));
}

} // namespace

ColumnFunctions::ColumnFunctions(Quantities& quantities)
    : m_quantities(quantities)
    , m_graph(quantities.graph())
{
}

Names ColumnFunctions::names()
{
    Names all;
    for (const auto& [name, form] : columnForms)
        all.push_back(name);
    return all;
}

bool ColumnFunctions::takesAxisAt(const std::string& function, std::size_t position)
{
    const std::string_view form = columnForms.contains(function) ? columnForms.at(function).first : "a";
    return form[std::min(position, form.size() - 1)] != 'a';
}

NodeId ColumnFunctions::call(const std::string& function, const std::vector<NodeId>& values,
                             const std::vector<AxisArgument>& axes)
{
    const auto [form, example] = columnForms.at(function);
    if (std::ssize(values) != std::ranges::count(form, 'a') || axes.empty()
        || (axes.size() > 1 && !form.ends_with('+')))
        throw UsageError("Write it as {}({}).", function, example);
    if (form.ends_with('+'))
        return reduced(function, values[0], axes);
    if (function == "cumint")
        return runningIntegral(values[0], axes[0]);
    const Column column = columnOf(values[0], axes[0], true);
    if (function == "at")
        return searched(ColumnOp::Crossing, column,
                        m_graph.apply(Op::Subtract, {column.coordinate, withinTurn(m_graph, values[1], *column.dim)}),
                        column.operand, Range{0, column.dim->size});
    const NodeId test
        = function == "crossing"
              ? m_graph.apply(Op::Subtract, {column.operand, values[1]})
              : m_graph.apply(Op::Multiply, {column.operand, m_graph.constant(function == "argmin" ? -1 : 1)});
    return searched(function == "crossing" ? ColumnOp::Crossing : ColumnOp::Peak, column, test, column.coordinate,
                    covered(*column.dim, false));
}

Names ColumnFunctions::keysOf(const std::vector<AxisArgument>& axes) const
{
    Names names;
    for (const AxisArgument& axis : axes)
        names.push_back(contains(verticalCoordinates, axis.name) ? "z" : axis.name);
    return m_quantities.grid().dataset().axisKeys(names);
}

/// Work across the levels takes the values on the new ones, as a prime does.
NodeId ColumnFunctions::prepared(NodeId operand, const Names& keys)
{
    Grid grid = m_graph[operand].grid;
    if (m_graph[operand].floating) {
        std::vector<Role> roles;
        for (const std::string& key : keys)
            roles.push_back(roleNamed(key).value_or(Role::Other));
        const auto facts = contains(keys, "z") ? std::vector{GridQuantity::Dz, GridQuantity::Height}
                                               : std::vector{GridQuantity::Area};
        grid = mergeGrids(grid, m_quantities.grid().usualGrid(roles, facts));
        operand = m_graph.broadcast(operand, grid);
    }
    Resampling& resampling = m_quantities.resampling();
    grid = contains(keys, "x") || contains(keys, "y") ? resampling.withPath(grid) : grid;
    operand = m_graph.place(operand, contains(keys, "z") ? grid : resampling.withLevels(grid));
    for (const std::string& key : keys)
        if (!axisOf(m_graph[operand].grid, key))
            throw UsageError("The operand has no axis {}.", key);
    const Dimension* z = axisOf(m_graph[operand].grid, "z");
    if (z && !z->isResampled() && !contains(keys, "z") && m_quantities.grid().mentions(GridQuantity::Height, nullptr))
        m_quantities.grid().note(
            "Work across columns follows the model levels, which slope. --levels and --layers give true ones.");
    const NodeId mask = m_quantities.mask(m_graph[operand].grid, m_graph[operand].consumed);
    return mask == noNode ? operand : m_graph.apply(Op::Keep, {operand, mask});
}

Indices ColumnFunctions::covered(const Dimension& dim, bool hasCells)
{
    const Surveyor* surveyor = m_quantities.scope().surveyor;
    Indices taken = surveyor ? surveyor->selected(dim) : Range{0, dim.size};
    const Shape members = taken.members();
    if (std::set(members.begin(), members.end()).size() < members.size())
        throw UsageError("--select lists a point of {} twice, so that point would count twice.", dim.title());
    const auto [begin, end] = taken.span();
    const bool hasEdges = hasCells && !dim.edges.empty();
    if (taken.isList())
        m_quantities.grid().note(fmt::format("Along {}, the formula covers the listed points alone.", dim.title()));
    else if (taken.size() < dim.size || (hasEdges && (dim.role == Role::Time || dim.resampled == Resampled::Levels)))
        m_quantities.grid().note(fmt::format("Along {}, the formula covers {} from {} to {}.", dim.title(),
                                             hasEdges ? "whole cells," : "the points",
                                             dim.format(hasEdges ? dim.edges[begin] : dim.node(begin)),
                                             dim.format(hasEdges ? dim.edges[end] : dim.node(end - 1))));
    return taken;
}

/// For an axis whose cells have no lengths in the grid's facts.
NodeId ColumnFunctions::widthsAlong(const Dimension* dim)
{
    if (!dim->ordered)
        throw UsageError("The coordinates of {} are in no order, so its cells have no widths.", dim->title());
    Values edges = dim->edges.empty() ? Dimension{.size = dim->size + 1}.allNodes() : dim->edges;
    const bool isTime = dim->role == Role::Time;
    if (isTime && dim->edges.empty() && dim->hasCoordinates())
        throw UsageError("One time alone, with no bounds, has no duration.");
    edges = isTime ? secondsOf(*dim, edges) : edges;
    Values widths(dim->size);
    for (Index i = 0; i < dim->size; ++i)
        widths[i] = std::abs(edges[i + 1] - edges[i]);
    return m_graph.table(dim, std::move(widths),
                         isTime ? unitsOfSeconds(m_quantities.grid(), *dim) : Units(dim->units));
}

/// A face on a wall has half of its cell inside. noNode if there is no such face.
NodeId ColumnFunctions::wallShares(const Dimension* dim)
{
    if (dim->location == Location::Centre || dim->isPeriodic() || dim->size == 1)
        return noNode;
    const Dimension& cells = *m_quantities.grid().dualOf(*dim);
    if (dim->size <= cells.size && dim->role != Role::Z)
        return noNode;
    Values shares(dim->size, 1);
    shares.front() = dim->first == cells.first ? 0.5 : 1;
    shares.back() = dim->first + dim->size > cells.first + cells.size ? 0.5 : 1;
    return m_graph.table(dim, std::move(shares), Units::one());
}

NodeId ColumnFunctions::pressureSteps(const Grid& grid, const Variable* field)
{
    const Dimension* z = axisOf(grid, "z");
    if (const auto pascals = Units(z->units).inPascals(); pascals && z->size > 1)
        return m_graph.apply(Op::Multiply, {widthsAlong(z), m_graph.constant(*pascals)}, Units("Pa"));
    if (z->isResampled() || z->size < 2)
        throw UsageError("An integral over pressure needs several levels of the model, or of pressure.");
    if (const auto step = verticalStep(m_quantities.grid(), GridQuantity::Pressure, grid, field))
        return m_graph.apply(Op::Abs, {step.node});
    const NodeId pressure = m_quantities.verticalCoordinate("pressure");
    const NodeId steps = stepFromCentres(m_graph, pressure, axisOf(m_graph[pressure].grid, "z"));
    return m_graph.place(m_graph.apply(Op::Abs, {steps}), grid);
}

NodeId ColumnFunctions::thicknessOf(NodeId operand, bool inPressure)
{
    KnownGrid& known = m_quantities.grid();
    const Grid& grid = m_graph[operand].grid;
    const Dimension* x = axisOf(grid, "x");
    if (inPressure)
        return pressureSteps(grid, anchorOf(m_graph[operand]));
    if (axisOf(grid, "z")->isResampled())
        return m_quantities.thicknessOfNewLevels(operand);
    return x && x->isResampled() ? m_graph.place(gridQuantity(known, "dz"), grid)
                                 : openThickness(known, grid, anchorOf(m_graph[operand]));
}

/// A column that a level misses would drop out of the sum, with all that it has carried so far.
void ColumnFunctions::requireWholeTransports(NodeId operand, const Names& keys)
{
    const Stage* stage = m_graph[operand].stage();
    const Scope& scope = m_quantities.scope();
    if (!stage || stage->op != ColumnOp::RunningSum || stage->kind != Stage::Kind::Column || !stage->taken.contains("z")
        || contains(keys, "z") || scope.levels.quantity.empty() || scope.levelsAreLayers)
        return;
    if (m_quantities.grid().mentions(GridQuantity::Height, nullptr)
        || !contains(verticalCoordinates, scope.levels.quantity))
        throw UsageError(
            "A sum of running integrals on --levels would lose the columns that a level misses. Give the same "
            "values to --layers, which keeps them.");
}

NodeId ColumnFunctions::sizeAlong(NodeId operand, const std::vector<AxisArgument>& axes)
{
    const Names keys = keysOf(axes);
    const bool inPressure = std::ranges::count(axes, "pressure", &AxisArgument::name) > 0;
    KnownGrid& known = m_quantities.grid();
    const Grid& grid = m_graph[operand].grid;
    const Variable* field = anchorOf(m_graph[operand]);
    const auto isSummed
        = [&](const Dimension* dim) { return dim && contains(keys, dim->key()) && !dim->isResampled(); };
    const bool isArea
        = (isSummed(axisOf(grid, "x")) && isSummed(axisOf(grid, "y")))
          || std::ranges::any_of(grid, [&](const Dimension* dim) { return dim->isMesh && isSummed(dim); });
    const bool isVolume = isArea && !inPressure && isSummed(axisOf(grid, "z"));
    NodeId size = isVolume ? cellVolume(known, grid, field)
                  : isArea ? cellArea(known, grid, field)
                           : m_graph.constant(1);
    const auto include
        = [&](NodeId factor) { size = factor == noNode ? size : m_graph.apply(Op::Multiply, {size, factor}); };
    for (const Dimension* dim : grid) {
        if (!contains(keys, dim->key()))
            continue;
        include(wallShares(dim));
        if (dim->role == Role::Z)
            include(isVolume ? noNode : thicknessOf(operand, inPressure));
        else if (dim->isResampled() || !dim->isHorizontal())
            include(widthsAlong(dim));
        else if (!isArea)
            include(cellLength(known, dim->role, grid, field));
    }
    for (const WeightRule& rule : field&& isArea ? field->weights : std::vector<WeightRule>())
        if (std::ranges::count(rule.axes, Role::Z) == 0)
            include(m_quantities.ofGrid(rule.formula));
    return size;
}

NodeId ColumnFunctions::reduced(const std::string& function, NodeId operand, const std::vector<AxisArgument>& axes)
{
    using enum Stage::Kind;
    const Names keys = keysOf(axes);
    if (function == "integral" || function == "sum")
        requireWholeTransports(operand, keys);
    operand = prepared(operand, keys);
    const NodeId weight = function == "integral" ? sizeAlong(operand, axes)
                          : function == "mean"   ? m_quantities.weight(operand, keys)
                                                 : noNode;
    Stage stage{.kind = function == "mean"      ? Mean
                        : function == "minover" ? Min
                        : function == "maxover" ? Max
                                                : Sum,
                .args = {operand, weight == noNode ? m_graph.constant(1) : weight}};
    stage.from = m_graph.gridOf(stage.args);
    stage.to = without(stage.from, keys);
    for (const std::string& key : keys)
        stage.taken[key] = covered(*axisOf(stage.from, key), function == "integral");
    const Units units = m_graph[operand].units * (function == "integral" ? m_graph[weight].units : Units::one());
    return m_graph.staged(std::move(stage), units);
}

ColumnFunctions::Column ColumnFunctions::columnOf(NodeId operand, const AxisArgument& axis, bool needsCoordinate)
{
    const Names keys = keysOf({axis});
    Column column{prepared(operand, keys)};
    const Grid& grid = m_graph[column.operand].grid;
    const Dimension& dim = *(column.dim = axisOf(grid, keys[0]));
    if (dim.isMesh || !dim.ordered)
        throw UsageError("The points of {} are in no order, so nothing runs along them.", dim.title());
    const bool varies
        = dim.role == Role::Z && !dim.isResampled() && m_quantities.grid().mentions(GridQuantity::Height, nullptr);
    const std::string name = contains(verticalCoordinates, axis.name) ? axis.name : varies ? "height" : "";
    const bool rises = name.empty() ? dim.node(dim.size - 1) >= dim.node(0)
                                    : m_quantities.resampling().levelsRise(dim) == (name == "height");
    column.backward = rises == axis.isReversed;
    if (needsCoordinate)
        column.coordinate = name.empty() || name == dim.title()
                                ? m_graph.table(&dim, dim.allNodes(), Units(dim.nodeUnits()))
                                : m_graph.place(m_quantities.verticalCoordinate(name), grid);
    return column;
}

NodeId ColumnFunctions::searched(ColumnOp op, const Column& column, NodeId test, NodeId answer, const Indices& taken)
{
    if (taken.isList())
        throw UsageError("A search along {} needs a range of it, and --select lists single points.",
                         column.dim->title());
    const Grid from = m_graph.gridOf({column.operand, test, answer});
    return m_graph.staged({.op = op,
                           .args = {test, answer},
                           .from = from,
                           .to = without(from, {column.dim->key()}),
                           .taken = {{column.dim->key(), taken}},
                           .backward = op == ColumnOp::Crossing && column.backward},
                          m_graph[answer].units);
}

NodeId ColumnFunctions::runningIntegral(NodeId operand, const AxisArgument& axis)
{
    const std::string key = keysOf({axis})[0];
    if (key == "z" && m_quantities.scope().levelsAreLayers)
        operand = m_graph.place(operand, m_quantities.resampling().withLevels(m_graph[operand].grid));
    if (const Dimension* dim = axisOf(m_graph[operand].grid, key); dim && dim->location == Location::Face)
        operand = m_graph.place(operand, withAxis(m_graph[operand].grid, m_quantities.grid().dualOf(*dim)));
    const Column column = columnOf(operand, axis, false);
    const NodeId amount = m_graph.apply(Op::Multiply, {column.operand, sizeAlong(column.operand, {axis})});

    Dimension cells = *column.dim;
    cells.topology = Topology::Bounded;
    const Dimension* faces = m_quantities.grid().dualOf(cells);
    faces = faces->size == cells.size + 1 && faces->first == cells.first ? faces : m_graph.intern(cells.dual());
    // Single points pick faces of the outcome, and a range says where the integral starts.
    const Surveyor* surveyor = m_quantities.scope().surveyor;
    const bool picks = surveyor && (surveyor->selected(*faces).isList() || surveyor->selected(*faces).size() == 1);
    const Grid& from = m_graph[amount].grid;
    return m_graph.staged({.op = ColumnOp::RunningSum,
                           .args = {amount},
                           .from = from,
                           .to = withAxis(from, faces),
                           .taken = {{key, picks ? Range{0, cells.size} : covered(cells, true)}},
                           .backward = column.backward},
                          m_graph[amount].units);
}

} // namespace halocline
