#include "compute/analysis/new_axes.h"

#include "compute/cpu/cpu_device.h"
#include "compute/engine/staging.h"
#include "compute/formula/cell_sizes.h"

#include <algorithm>

namespace halocline {
namespace {

/// The height of the underside of each cell that holds a field's values.
NodeId undersides(Quantities& formulas, const Variable& field)
{
    Graph& graph = formulas.graph();
    KnownGrid& known = formulas.grid();
    NodeId values = formulas.field(field);
    const Dimension* z = axisOf(graph[values].grid, "z");
    if (z->location == Location::Face)
        values = graph.place(values, withAxis(graph[values].grid, z = known.dualOf(*z)));
    const Grid& grid = graph[values].grid;
    const Dimension* faces = known.dualOf(*z)->size == z->size + 1 ? known.dualOf(*z) : graph.intern(z->dual());
    const NodeId heights = graph.place(gridQuantity(known, "height"), withAxis(grid, faces));
    const NodeId span = graph.apply(Op::Abs, {graph.stencil(Term::Kind::Difference, heights, z)});
    const NodeId top = graph.apply(
        Op::Add, {graph.stencil(Term::Kind::Move, heights, z), graph.apply(Op::Multiply, {span, graph.constant(0.5)})});
    const NodeId underside = graph.apply(Op::Subtract, {top, openThickness(known, grid, &field)});
    return graph.apply(Op::IfValid, {values, underside, graph.constant(gap)});
}

Values bottomAlongPath(Study& study, const Variable& field, const Indices& points)
{
    Quantities& formulas = study.formulas();
    const NodeId ofModel = undersides(formulas, field);
    Measure measure{.patch
                    = {study.graph().place(ofModel, formulas.resampling().withPath(study.graph()[ofModel].grid))},
                    .extremes = true};
    for (const Dimension* dim : study.graph()[measure.patch.node].grid) {
        const Index last = dim->isSpatial() ? 0 : study.selection().on(*dim).span().end;
        measure.patch.region.push_back(dim->role == Role::X   ? points
                                       : dim->role == Role::Z ? Range{0, dim->size}
                                                              : Range{last - 1, last});
        if (dim->role != Role::X)
            measure.over.push_back(dim->key());
    }
    return study.means().measure({measure})[0].min;
}

Values picked(const Values& values, const Indices& taken)
{
    Values some;
    for (const Index i : taken.members())
        some.push_back(values[i]);
    return some;
}

void warnOfEmptyLevels(const Variable& variable, Names& warnings)
{
    constexpr Index largestChecked = Index{1} << 22;
    const auto z = std::ranges::find(variable.dims, Resampled::Levels, &Dimension::resampled);
    if (z == variable.dims.end() || product(variable.shape()) > largestChecked || isComplex(variable.source->type()))
        return;
    const Index stride = denseStrides(variable.shape())[z - variable.dims.begin()];
    std::vector<bool> isReached(z->size);
    for (Index i = 0; const double value : variable.values()) {
        const Index level = i++ / stride % z->size;
        isReached[level] = isReached[level] || !std::isnan(value);
    }
    Names empty;
    for (Index level = 0; level < z->size; ++level)
        if (!isReached[level])
            empty.push_back(z->format(z->node(level)));
    if (!empty.empty())
        addOnce(warnings,
                fmt::format(
                    "No selected column has values around {} = {}. Levels are never extrapolated, so those are gaps.",
                    z->name, listed(empty, 4)));
}

} // namespace

Indices DataSurveyor::selected(const Dimension& dim) const
{
    const bool isReplaced = dim.role == Role::Z ? m_request.levels.isGiven() || m_request.layers.isGiven()
                                                : dim.isHorizontal() && m_request.path.isGiven();
    return isReplaced && !dim.isResampled() ? Range{0, dim.size} : m_study.selection().on(dim);
}

/// On the CPU, so that this small read does not choose the request's device.
Values DataSurveyor::valuesOf(NodeId node, std::optional<Index> level)
{
    Patch patch{node, {}};
    for (const Dimension* dim : m_study.graph()[node].grid) {
        const bool isWhole = dim->isHorizontal() || (dim->role == Role::Z && !level);
        const Index first = isWhole                ? 0
                            : dim->role == Role::Z ? std::min(level.value_or(0), dim->size - 1)
                                                   : selected(*dim).at(0);
        patch.region.emplace_back(Range{first, isWhole ? dim->size : first + 1});
    }
    Job job = m_study.engine().job();
    const auto cpu = makeCpuDevice();
    Engine engine(job, [&](const Workload&) -> Device& { return *cpu; });
    return Staging(engine, m_study.graph(), m_study.means().known()).valuesOf(patch);
}

Extremes DataSurveyor::extremesOf(NodeId node)
{
    Measure measure{.patch = {node, {}}, .extremes = true};
    for (const Dimension* dim : m_study.graph()[node].grid) {
        measure.patch.region.push_back(selected(*dim));
        measure.over.push_back(dim->key());
    }
    const Statistics found = m_study.means().measure({measure})[0];
    return {found.min[0], found.max[0]};
}

void describeSection(Study& study, const Patch& patch, Result& result)
{
    Resampling& resampling = study.formulas().resampling();
    const std::vector<Dimension> dims = result.variables[0].dims;
    const auto distance = std::ranges::find(dims, Resampled::Path, &Dimension::resampled);
    if (distance == dims.end())
        return;
    const Node& node = study.graph()[patch.node];
    const Indices& points = patch.region[findAxis(node.grid, "x")];
    const auto add = [&](const char* name, const std::string& units, Values values) -> Variable& {
        Variable& variable = result.variables.emplace_back(variableOf(name, {*distance}, std::move(values)));
        variable.units = units;
        variable.auxiliary = true;
        variable.statistic = Statistic::Place;
        return variable;
    };
    const bool onSphere = resampling.pathIsOnSphere();
    add(onSphere ? "lon" : "path_x", onSphere ? "degrees_east" : distance->units, picked(resampling.path()->x, points));
    add(onSphere ? "lat" : "path_y", onSphere ? "degrees_north" : distance->units,
        picked(resampling.path()->y, points));
    const Variable* field = anchorOf(node);
    const auto z = std::ranges::find(dims, Role::Z, &Dimension::role);
    if (z == dims.end() || !field || !field->spans(Role::Z) || Units(z->units) != Units("m")
        || (z->isResampled() && z->name != "height" && z->name != "depth"))
        return;
    Values bottom = bottomAlongPath(study, *field, points);
    std::ranges::transform(bottom, bottom.begin(), [&](double height) { return z->downward ? -height : height; });
    add("bottom", "m", std::move(bottom)).statistic = Statistic::Bottom;
}

void finishNewAxes(Result& result, bool checksLevels)
{
    if (result.report.analysis == Analysis::Field)
        return;
    if (checksLevels)
        warnOfEmptyLevels(result.variables[0], result.warnings);
    for (Variable& variable : result.variables)
        for (Dimension& dim : variable.dims)
            dim.keepsName = std::exchange(dim.resampled, Resampled::No) != Resampled::No || dim.keepsName;
}

} // namespace halocline
