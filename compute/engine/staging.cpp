#include "compute/engine/staging.h"

#include "compute/engine/prime_plan.h"

#include <algorithm>

namespace halocline {
namespace {

/// For each cell or point of a slab, in its order, the offset in an array with these strides.
Shape offsetsOf(const Box& box, const Shape& strides, const std::vector<bool>& skipped)
{
    std::vector<Walk> walks;
    for (std::size_t axis = 0; axis < box.size(); ++axis)
        if (!skipped[axis])
            walks.emplace_back(box[axis].size(), box[axis].begin * strides[axis], strides[axis]);
    return combinedOffsets(walks);
}

Index startOfSlab(const Box& box, const Shape& strides)
{
    Index offset = 0;
    for (std::size_t axis = 0; axis < box.size(); ++axis)
        offset += box[axis].begin * strides[axis];
    return offset;
}

std::map<std::string, Index> denseStridesOf(const Grid& grid, const Region& region)
{
    std::map<std::string, Index> strides;
    Index stride = 1;
    for (std::size_t dim = grid.size(); dim-- > 0;)
        strides[grid[dim]->key()] = std::exchange(stride, stride * region[dim].size());
    return strides;
}

Index pointsIn(const Region& region)
{
    Index points = 1;
    for (const Indices& indices : region)
        points *= indices.size();
    return points;
}

/// Each of these outputs is reduced: the value, and what shows that any point was valid.
Program reductionOf(Pass& pass, const Stage& stage, const Patch& patch)
{
    Lowering lowering = pass.lowering();
    ProgramBuilder& builder = lowering.builder();
    const AxisMaps maps = pass.domain().maps(stage.from, patch.region);
    const ValueId weight = lowering.lowerOn(stage.args[1], stage.from, maps);
    const ValueId term = builder.apply(Op::Multiply, lowering.lower(stage.args[0], maps), weight);
    const auto ifValid = [&](ValueId value) { return builder.apply(Op::IfValid, term, value, builder.constant(0)); };
    const bool isExtreme = stage.kind == Stage::Kind::Min || stage.kind == Stage::Kind::Max;
    return builder.extract(
        {isExtreme ? term : ifValid(term), ifValid(stage.kind == Stage::Kind::Mean ? weight : builder.constant(1))});
}

/// Where the file has whole planes in a chunk, one read serves the whole path.
Index pathPointsAtOnce(const Node& operand, Index points)
{
    const auto isChunked = [](const Variable* field) { return product(field->source->granule()) > 1; };
    return std::ranges::any_of(operand.fields, isChunked) ? points : 32;
}

} // namespace

Domain columnDomain(const Graph& graph, const Patch& patch, const std::string& key)
{
    Domain domain = Domain::of(graph, patch, {}, {key});
    if (domain.find(key) < 0)
        domain.axes.insert(domain.axes.begin(), {key, 1, Use::Whole});
    return domain;
}

Shape Staging::Target::stridesAlong(const Domain& domain) const
{
    Shape along;
    for (const Domain::Axis& axis : domain.axes)
        along.push_back(strides.contains(axis.key) ? strides.at(axis.key) : 0);
    return along;
}

Staging::Staging(Engine& engine, const Graph& graph, const KnownMeans& means)
    : m_engine(engine)
    , m_graph(graph)
    , m_means(means)
    , m_alone(engine.job().team, &Team::alone())
    , m_quiet(engine.job().progress, {})
    , m_memory(engine.job().memory, engine.job().memory / 2)
{
}

void Staging::forEachTarget(const Variable& variable, const Footprint& footprint, double* data,
                            const std::function<void(const Target&)>& visit)
{
    const Shape strides = denseStrides(shapeOf(footprint));
    forEachPiece(footprint, [&](const Box& stored, const Box& local) {
        Target target{.first = data + startOfSlab(local, strides)};
        for (std::size_t dim = 0; dim < variable.dims.size(); ++dim) {
            target.region.emplace_back(stored[variable.storageAxis(dim)]);
            target.strides[variable.dims[dim].key()] = strides[variable.storageAxis(dim)];
        }
        visit(target);
    });
}

Buffer Staging::compute(const Variable& variable, const Footprint& footprint)
{
    const Stage& stage = StagedSource::of(variable)->stage();
    const SlabCache::Key key{variable.source->id(), footprint};
    Buffer outcome = m_engine.staged().find(key);
    if (outcome)
        return outcome;
    const Index count = product(shapeOf(footprint));
    if (stage.kind == Stage::Kind::Column) {
        outcome = m_engine.reserve(8 * count);
        forEachTarget(variable, footprint, static_cast<double*>(const_cast<void*>(outcome.get())),
                      [&](const Target& target) { workAlongColumns(stage, target); });
    } else {
        const auto values = std::make_shared<Values>(count);
        forEachTarget(variable, footprint, values->data(), [&](const Target& target) {
            return stage.kind == Stage::Kind::Path ? samplePath(stage, target) : reduce(stage, target);
        });
        outcome = m_engine.device().upload(Buffer(values, values->data()), 8 * count);
    }
    if (!stage.isTransient())
        m_engine.staged().keep(key, outcome, 8 * count);
    return outcome;
}

Values Staging::valuesOf(const Patch& patch)
{
    Pass pass(m_engine, m_graph, m_means, Domain::of(m_graph, patch, {}));
    const Program program = pass.program(patch, {patch.node});
    const Shape strides
        = Target{.strides = denseStridesOf(m_graph[patch.node].grid, patch.region)}.stridesAlong(pass.domain());
    Values values(pointsIn(patch.region));
    pass.run({.bytesPerCell = 32}, {}, [&](const Slab& slab) {
        const std::vector<bool> none(slab.box.size());
        const Values part = pass.device().reduce({slab.bind(program), none, {Reduction::Sum}}, pass.job());
        for (auto value = part.begin(); const Index offset : offsetsOf(slab.box, strides, none))
            values[offset] = *value++;
    });
    return values;
}

void Staging::reduce(const Stage& stage, const Target& target)
{
    using enum Stage::Kind;
    const Patch patch = operandPatch(stage, target.region);
    Names keys;
    for (const auto& [key, indices] : stage.taken)
        keys.push_back(key);
    Pass pass(m_engine, m_graph, m_means, Domain::of(m_graph, patch, keys));
    const Domain& domain = pass.domain();
    const Program program = reductionOf(pass, stage, patch);
    const Reduction reduction = stage.kind == Min   ? Reduction::Min
                                : stage.kind == Max ? Reduction::Max
                                                    : Reduction::Sum;
    Values totals(domain.cellCount(), stage.kind == Min ? HUGE_VAL : stage.kind == Max ? -HUGE_VAL : 0);
    Values weights(totals.size());
    pass.run({.bytesPerCell = 48}, {}, [&](const Slab& slab) {
        const Values part = pass.device().reduce(
            {slab.bind(program), domain.marks(Use::Reduce), {reduction, Reduction::Sum}}, pass.job());
        for (std::size_t i = 0; const Index cell : domain.cellsIn(slab.box)) {
            double& total = totals[cell];
            total = stage.kind == Min   ? std::min(total, part[i])
                    : stage.kind == Max ? std::max(total, part[i])
                                        : total + part[i];
            weights[cell] += part[part.size() / 2 + i++];
        }
    });
    for (std::size_t cell = 0; const Index offset : offsetsOf(wholeBox(domain.shape()), target.stridesAlong(domain),
                                                              domain.marks(Use::Reduce))) {
        target.first[offset] = weights[cell] == 0 ? gap : totals[cell] / (stage.kind == Mean ? weights[cell] : 1);
        ++cell;
    }
}

/// The device evaluates the boxes around the path, and the host interpolates in them.
void Staging::samplePath(const Stage& stage, const Target& target)
{
    const Range points = target.region[findAxis(stage.to, "x")].span();
    const Index count = pointsIn(target.region);
    Values sums(2 * count);
    Target dense{.strides = denseStridesOf(stage.to, target.region)};
    for (const Box& some : tiles({points}, {pathPointsAtOnce(m_graph[stage.args[0]], points.size())})) {
        const auto from
            = [&](Index point) { return std::ranges::lower_bound(stage.path, point, {}, &PathTerm::point); };
        std::vector<PathTerm> terms(from(some[0].begin), from(some[0].end));
        Range rows;
        Range columns;
        for (PathTerm& term : terms) {
            rows = hull(rows, {term.row, term.row + 1});
            columns = hull(columns, {term.column, term.column + 1});
            term.point -= points.begin;
        }
        Patch box = operandPatch(stage, target.region);
        box.region[findAxis(stage.from, "y")] = rows;
        box.region[findAxis(stage.from, "x")] = columns;
        dense.first = sums.data();
        if (!terms.empty())
            addAlongPath(box, terms, dense, count);
    }
    std::vector<Walk> walks;
    for (std::size_t dim = 0; dim < stage.to.size(); ++dim)
        walks.emplace_back(target.region[dim].size(), 0, target.strides.at(stage.to[dim]->key()));
    for (Index i = 0; const Index offset : combinedOffsets(walks)) {
        target.first[offset] = sums[i] / sums[count + i];
        ++i;
    }
}

void Staging::addAlongPath(const Patch& box, std::span<const PathTerm> terms, const Target& sums, Index toWeights)
{
    const Grid& grid = m_graph[box.node].grid;
    Pass pass(m_engine, m_graph, m_means, Domain::of(m_graph, box, {}));
    const Domain& domain = pass.domain();
    const Program program = pass.program(box, {box.node});
    std::vector<bool> isHorizontal;
    for (const Domain::Axis& axis : domain.axes)
        isHorizontal.push_back(axis.key == "x" || axis.key == "y");
    pass.run({.bytesPerCell = 16}, {}, [&](const Slab& slab) {
        const Values values = pass.device().reduce(
            {slab.bind(program), std::vector<bool>(slab.box.size()), {Reduction::Sum}}, pass.job());
        const Shape strides = denseStrides(shapeOf(slab.box));
        const Shape from = offsetsOf(wholeBox(shapeOf(slab.box)), strides, isHorizontal);
        const Shape to = offsetsOf(slab.box, sums.stridesAlong(domain), isHorizontal);
        // Far below zero for an index outside the slab.
        const auto offsetAlong = [&](const char* key, Index index) {
            const int axis = domain.find(key);
            const Index local = axis < 0 ? 0 : index - box.region[findAxis(grid, key)].at(0) - slab.box[axis].begin;
            return axis < 0                                      ? 0
                   : local < 0 || local >= slab.box[axis].size() ? -std::ssize(values)
                                                                 : local * strides[axis];
        };
        for (const PathTerm& term : terms) {
            const Index start = offsetAlong("y", term.row) + offsetAlong("x", term.column);
            for (std::size_t i = 0; start >= 0 && i < from.size(); ++i) {
                double* const sum = sums.first + to[i] + term.point * sums.strides.at("x");
                const double weight = std::isnan(values[start + from[i]]) && !term.isNearest ? 0 : term.weight;
                sum[0] += weight == 0 ? 0 : weight * values[start + from[i]];
                sum[toWeights] += weight;
            }
        }
    });
}

Buffer Staging::placesFor(const Stage& stage, const Target& target, const Domain& domain, Shape& strides)
{
    const Variable& places = *m_graph[stage.places].variable;
    Footprint footprint(places.dims.size());
    for (std::size_t dim = 0; dim < places.dims.size(); ++dim) {
        const Dimension& own = places.dims[dim];
        footprint[places.storageAxis(dim)]
            = {own.size == 1 ? Range{0, 1} : target.region[findAxis(stage.to, own.key())].span()};
    }
    const Shape dense = denseStrides(shapeOf(footprint));
    Target layout;
    for (std::size_t dim = 0; dim < places.dims.size(); ++dim)
        layout.strides[places.dims[dim].key()] = places.dims[dim].size == 1 ? 0 : dense[places.storageAxis(dim)];
    strides = layout.stridesAlong(domain);
    return compute(places, footprint);
}

void Staging::workAlongColumns(const Stage& stage, const Target& target)
{
    const auto& [key, taken] = *stage.taken.begin();
    const Patch patch = operandPatch(stage, target.region);
    Pass pass(m_engine, m_graph, m_means, columnDomain(m_graph, patch, key));
    const Program program = pass.program(patch, stage.args);
    const int made = findAxis(stage.to, key);
    const Range wanted = made < 0 ? Range{0, 1} : target.region[made].span();
    ColumnTask task{.op = stage.op,
                    .axis = static_cast<std::size_t>(pass.domain().find(key)),
                    .backward = stage.backward,
                    .count = wanted.size(),
                    .firstFace = wanted.begin - taken.at(0),
                    .out = {nullptr, target.stridesAlong(pass.domain())}};
    double* first = target.first;
    if (stage.op == ColumnOp::Interpolate || stage.op == ColumnOp::Layers)
        task.table.assign(stage.targets.begin() + wanted.begin,
                          stage.targets.begin() + wanted.end + (stage.op == ColumnOp::Layers ? 1 : 0));
    if (!std::ranges::is_sorted(task.table)) {
        std::ranges::reverse(task.table);
        first += (task.count - 1) * task.out.strides[task.axis];
        task.out.strides[task.axis] *= -1;
    }
    const Buffer places
        = stage.places == noNode ? nullptr : placesFor(stage, target, pass.domain(), task.places.strides);
    pass.run({}, {}, [&](const Slab& slab) {
        task.kernel = slab.bind(program);
        task.out.data = first + startOfSlab(slab.box, task.out.strides);
        if (places)
            task.places.data = static_cast<const double*>(places.get()) + startOfSlab(slab.box, task.places.strides);
        pass.device().columns(task, pass.job());
    });
}

} // namespace halocline
