#include "compute/formula/resampling.h"

#include "compute/core/error.h"
#include "compute/formula/cell_sizes.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

/// About `count` multiples of 1, 2 or 5 times a power of ten. They lie inside the range, or for layers, enclose it.
Values roundValues(const Extremes& range, Index count, bool enclose)
{
    const double rough = (range.high - range.low) / static_cast<double>(std::max<Index>(count, 4));
    if (!(rough > 0) || !std::isfinite(rough))
        throw UsageError("The quantity of the levels does not vary, or has no values.");
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough >= 5 * decade ? 5 : rough >= 2 * decade ? 2 : 1);
    const auto first = static_cast<Index>(enclose ? std::floor(range.low / step) : std::ceil(range.low / step));
    const auto last = static_cast<Index>(std::floor(range.high / step)) + (enclose ? 1 : 0);
    Values values;
    for (Index i = first; i <= last; ++i)
        values.push_back(parseNumber(fmt::format("{:.12g}", static_cast<double>(i) * step)).value());
    return values;
}

bool growsDownward(const std::string& name, const Units& units)
{
    return name == "depth" || units.inPascals() || units == Units("kg m-3") || name.starts_with("sigma")
           || name.starts_with("rho");
}

const Dimension* modelLevelsOf(const Grid& grid)
{
    const Dimension* z = axisOf(grid, "z");
    return z && !z->isResampled() && z->size > 1 ? z : nullptr;
}

bool lacksPath(const Grid& grid)
{
    return std::ranges::any_of(grid, [](const Dimension* dim) { return dim->isHorizontal() && !dim->isResampled(); });
}

} // namespace

Resampling::Resampling(KnownGrid& known, const Scope& scope, KnownGrid::Builder build)
    : m_known(known)
    , m_graph(known.graph())
    , m_scope(scope)
    , m_build(std::move(build))
{
    m_graph.resampleBy(std::bind_front(&Resampling::onto, this));
}

Grid Resampling::withLevels(const Grid& grid)
{
    const bool applies = m_scope.surveyor && !m_scope.levels.quantity.empty() && modelLevelsOf(grid);
    return applies ? withAxis(grid, levels()) : grid;
}

Grid Resampling::withPath(Grid grid)
{
    if (!lacksPath(grid) || !distance())
        return grid;
    *std::ranges::find_if(grid, &Dimension::isHorizontal) = m_distance;
    std::erase_if(grid, [](const Dimension* dim) { return dim->isHorizontal() && !dim->isResampled(); });
    return grid;
}

NodeId Resampling::onto(NodeId id, const Grid& grid)
{
    if (const Dimension* x = axisOf(grid, "x"); x && x->isResampled() && lacksPath(m_graph[id].grid))
        id = m_alongPath.contains(id) ? m_alongPath.at(id) : m_alongPath[id] = alongPath(id);
    if (const Dimension* z = axisOf(grid, "z"); !z || !z->isResampled() || !modelLevelsOf(m_graph[id].grid))
        return id;
    if (!m_onLevels.contains(id))
        m_onLevels.emplace(id, m_scope.levelsAreLayers ? inLayers(id) : onLevels(id));
    return m_onLevels.at(id);
}

const Dimension* Resampling::levels()
{
    if (m_levels)
        return m_levels;
    const std::string& name = m_scope.levels.quantity;
    m_coordinate = m_build(name);
    const Node& coordinate = m_graph[m_coordinate];
    const Dimension* z = modelLevelsOf(coordinate.grid);
    if (!z || coordinate.hasPrime)
        throw UsageError("'{}' cannot give new levels: it must vary along the model's z, and hold no prime.", name);
    m_targets = m_scope.levels.values.empty()
                    ? roundValues(m_scope.surveyor->extremesOf(m_coordinate), z->size, m_scope.levelsAreLayers)
                    : m_scope.levels.values;
    Dimension dim{.name = name,
                  .role = Role::Z,
                  .topology = Topology::Bounded,
                  .units = coordinate.units == Units::one() ? "" : coordinate.units.text(),
                  .downward = growsDownward(name, coordinate.units),
                  .isNamed = true,
                  .resampled = m_scope.levelsAreLayers ? Resampled::Layers : Resampled::Levels};
    Values nodes = m_targets;
    for (std::size_t i = 1; m_scope.levelsAreLayers && i < nodes.size(); ++i)
        nodes[i - 1] = std::midpoint(nodes[i - 1], nodes[i]);
    nodes.resize(nodes.size() - (m_scope.levelsAreLayers ? 1 : 0));
    dim.setNodes(std::move(nodes));
    dim.edges = m_scope.levelsAreLayers ? m_targets : Values();
    m_levels = m_graph.intern(dim.interior());
    describeLevels();
    return m_levels;
}

void Resampling::describeLevels()
{
    const std::string& name = m_levels->name;
    if (!m_scope.levelsAreLayers) {
        if (!contains({"height", "depth", "pressure"}, name))
            m_known.note(
                fmt::format("Where {} passes a level more than once in a column, the highest place is taken.", name));
        return;
    }
    m_known.note(fmt::format("Values in a layer of {} are means over its thickness.", name));
    const Extremes range = m_scope.levels.values.empty() ? Extremes() : m_scope.surveyor->extremesOf(m_coordinate);
    const auto [low, high] = std::ranges::minmax(m_targets);
    if (range.low < low || range.high > high)
        m_known.warn(fmt::format(
            "{} runs from {:.6g} to {:.6g}, and the layers from {:g} to {:g}. What lies outside them is left out.",
            name, range.low, range.high, low, high));
}

bool Resampling::levelsRise(const Dimension& z)
{
    if (!m_rises && m_scope.surveyor && !z.isResampled() && m_known.mentions(GridQuantity::Height, nullptr)) {
        const Grid centres = m_known.usualGrid({Role::Z}, {GridQuantity::Height});
        if (const auto step = verticalStep(m_known, GridQuantity::Height, centres, nullptr)) {
            const Values steps = m_scope.surveyor->valuesOf(step.node, axisOf(centres, "z")->size / 2);
            m_rises = std::ranges::count_if(steps, [](double rise) { return rise > 0; })
                      >= std::ranges::count_if(steps, [](double rise) { return rise < 0; });
        }
    }
    return m_rises && !z.isResampled() ? *m_rises : (z.node(z.size - 1) >= z.node(0)) != z.downward;
}

Stage Resampling::columnStage(ColumnOp op, std::vector<NodeId> args, const Grid& from)
{
    return {.op = op,
            .args = std::move(args),
            .from = from,
            .to = withAxis(from, m_levels),
            .taken = {{"z", Range{0, axisOf(from, "z")->size}}},
            .targets = m_targets};
}

NodeId Resampling::onLevels(NodeId id)
{
    const Dimension* z = axisOf(m_graph[id].grid, "z");
    const bool isPressure = m_graph[m_coordinate].units.inPascals().has_value();
    NodeId coordinate = m_graph.place(m_coordinate, m_graph[id].grid);
    const Grid ofCoordinate = m_graph[coordinate].grid;
    const Grid from = mergeGrids(m_graph[id].grid, ofCoordinate);
    coordinate = isPressure ? m_graph.apply(functionNamed("log"), {coordinate}) : coordinate;
    Stage stage = columnStage(ColumnOp::Interpolate, {id, coordinate}, from);
    for (double& target : stage.targets)
        target = isPressure ? std::log(target) : target;
    stage.backward = !contains({"height", "depth", "pressure"}, m_levels->name) && !levelsRise(*z);
    const auto isShared = [&](const Dimension* dim) { return dim->size > 1 && !axisOf(ofCoordinate, dim->key()); };
    if (std::ranges::none_of(from, isShared))
        return m_graph.staged(std::move(stage), m_graph[id].units);

    // Levels that do not move are found once, for every field and time.
    stage.args[0] = m_graph.table(z, Dimension{.size = z->size}.allNodes(), Units::one());
    stage.from = ofCoordinate;
    stage.to = withAxis(ofCoordinate, m_levels);
    stage.givesPlaces = true;
    Stage sample = columnStage(ColumnOp::Sample, {id}, from);
    sample.places = m_graph.staged(std::move(stage), Units::one());
    return m_graph.staged(std::move(sample), m_graph[id].units);
}

/// Beside land, a face takes the value of its one cell.
NodeId Resampling::ontoFaces(NodeId coordinate, const Grid& faces)
{
    if (m_graph[coordinate].floating)
        return m_graph.place(coordinate, faces);
    const auto moved = [&](NodeId valid) {
        return m_graph.place(m_graph.apply(Op::IfValid, {coordinate, valid, m_graph.constant(0)}), faces);
    };
    return m_graph.apply(Op::Divide, {moved(coordinate), moved(m_graph.constant(1))});
}

/// Within a cell, the coordinate is taken to run evenly from one face to the other.
NodeId Resampling::inLayers(NodeId id)
{
    if (const Dimension* z = axisOf(m_graph[id].grid, "z"); z->location == Location::Face)
        id = m_graph.place(id, withAxis(m_graph[id].grid, m_known.dualOf(*z)));
    const Grid from = mergeGrids(m_graph[id].grid, m_graph[m_graph.place(m_coordinate, m_graph[id].grid)].grid);
    const Dimension* cells = axisOf(from, "z");
    const Dimension* faces = m_known.dualOf(*cells);
    faces = faces->size == cells->size + 1 ? faces : m_graph.intern(cells->dual());
    const NodeId onFaces = ontoFaces(m_coordinate, withAxis(from, faces));
    const NodeId middle = m_graph.stencil(Term::Kind::Move, onFaces, cells);
    const NodeId half
        = m_graph.apply(Op::Multiply, {m_graph.stencil(Term::Kind::Difference, onFaces, cells), m_graph.constant(0.5)});
    const NodeId thickness = m_graph.place(gridQuantity(m_known, "dz"), from);
    const auto summed = [&](NodeId amount, const Units& units) {
        const std::vector args{amount, m_graph.apply(Op::Subtract, {middle, half}),
                               m_graph.apply(Op::Add, {middle, half})};
        return m_graph.staged(columnStage(ColumnOp::Layers, args, mergeGrids(from, m_graph[amount].grid)), units);
    };
    const NodeId amount = m_graph.apply(Op::Multiply, {id, thickness});
    const NodeId filled
        = summed(m_graph.apply(Op::IfValid, {amount, thickness, m_graph.constant(gap)}), m_graph[thickness].units);
    const NodeId mean = m_graph.apply(Op::Divide, {summed(amount, m_graph[amount].units), filled}, m_graph[id].units);
    m_thickness[mean] = filled;
    return mean;
}

NodeId Resampling::thicknessUnder(NodeId id) const
{
    std::set<NodeId> seen;
    for (std::vector pending{id}; !pending.empty() && !m_thickness.empty();) {
        const Node& node = m_graph[id = pending.back()];
        pending.pop_back();
        if (m_thickness.contains(id) && m_thickness.at(id) != noNode)
            return m_thickness.at(id);
        if (!m_thickness.contains(id) && !node.stage() && seen.insert(id).second)
            pending.insert(pending.end(), node.args.rbegin(), node.args.rend());
    }
    return noNode;
}

NodeId Resampling::content(NodeId id)
{
    if (!m_scope.levelsAreLayers)
        throw UsageError("content gives the integral within each layer, so it needs --layers.");
    id = m_graph.place(id, withLevels(m_graph[id].grid));
    const NodeId thickness = thicknessUnder(id);
    if (thickness == noNode && m_scope.surveyor)
        throw UsageError(
            "The operand is no mean over layers. Integrate along z first, and along other axes after that.");
    if (thickness == noNode)
        return m_graph.apply(Op::Multiply, {id, gridQuantity(m_known, "dz")});
    // A layer that a column lacks holds 0, so that means of the layers add up too. Land stays a gap.
    Stage column{.kind = Stage::Kind::Sum,
                 .args = {thickness, m_graph.constant(1)},
                 .from = m_graph[thickness].grid,
                 .to = m_graph[thickness].grid,
                 .taken = {{"z", Range{0, m_levels->size}}}};
    std::erase(column.to, m_levels);
    const NodeId filled
        = m_graph.apply(Op::Where, {thickness, m_graph.apply(Op::Multiply, {id, thickness}), m_graph.constant(0)});
    const NodeId amount
        = m_graph.apply(Op::Keep, {m_graph.broadcast(filled, mergeGrids(m_graph[id].grid, m_graph[filled].grid)),
                                   m_graph.staged(std::move(column), m_graph[thickness].units)});
    m_thickness[amount] = noNode;
    return amount;
}

} // namespace halocline
