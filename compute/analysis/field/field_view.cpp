#include "compute/analysis/analyses.h"
#include "compute/analysis/study.h"
#include "compute/field/dates.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>

namespace halocline {
namespace {

constexpr Index mostDrawnPoints = Index{1} << 21;
constexpr Index mostDrawnAlongAxis = 2048;
constexpr std::array drawnRoles{Role::Z, Role::Y, Role::X};

/// How one axis is sampled, in the order of its indices.
struct Sampling {
    Dimension dim;
    Halo halo;
    Index stride = 1;

    [[nodiscard]] Index interiorCount() const { return ceilDiv(dim.size, stride); }

    [[nodiscard]] std::vector<Range> cells() const
    {
        std::vector<Range> all;
        for (const Range part : {Range{-halo.low, 0}, Range{0, dim.size}, Range{dim.size, dim.size + halo.high}})
            for (Index begin = part.begin; begin < part.end; begin += stride)
                all.push_back({begin, std::min(begin + stride, part.end)});
        return all;
    }

    /// The first index of each cell.
    [[nodiscard]] Walk walk() const
    {
        Walk indices(ceilDiv(halo.low, stride), -halo.low, stride);
        indices.append({interiorCount(), 0, stride});
        indices.append({ceilDiv(halo.high, stride), dim.size, stride});
        return indices;
    }

    /// The cells of the halo are as wide as the last of the interior.
    [[nodiscard]] double edge(Index i) const
    {
        const Index inside = std::clamp<Index>(i, 0, dim.size);
        if (dim.edges.empty())
            return (dim.size == 1 ? dim.node(0) : 0) + (static_cast<double>(i) - 0.5) * dim.spacing;
        return dim.edges[inside] + static_cast<double>(i - inside) * dim.width(i < 0 ? 0 : dim.size - 1);
    }

    /// Nodes outside their cells, such as longitudes past a jump, are replaced.
    [[nodiscard]] double node(Index i) const
    {
        const double stored = i >= 0 && i < std::ssize(dim.nodes) ? dim.nodes[i] : gap;
        return (stored - edge(i)) * (stored - edge(i + 1)) <= 0 ? stored : (edge(i) + edge(i + 1)) / 2;
    }

    [[nodiscard]] bool descends() const { return edge(dim.size) < edge(0); }
};

using Samplings = std::array<Sampling, 3>;

/// The cells of a mesh take the place of x. Null if it has none, or has x and y too.
const Dimension* drawnMesh(const Grid& grid)
{
    const auto mesh = std::ranges::find_if(grid, &Dimension::isMesh);
    return mesh == grid.end() || axisOf(grid, "x") || axisOf(grid, "y") ? nullptr : *mesh;
}

Samplings samplingsOf(const Node& node)
{
    Samplings all;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const int axis = findAxis(node.grid, nameOf(drawnRoles[i]));
        all[i] = {axis < 0 ? Dimension{.role = drawnRoles[i]} : *node.grid[axis]};
        all[i].stride = ceilDiv(all[i].dim.size, mostDrawnAlongAxis);
        for (const Dimension& stored : node.fields.empty() ? std::vector<Dimension>() : node.fields[0]->dims)
            all[i].halo = stored.role == drawnRoles[i] && all[i].dim.size > 1 && !all[i].dim.isResampled()
                              ? stored.halo
                              : all[i].halo;
    }
    // The cells of a mesh have no order by which to thin them.
    if (const Dimension* mesh = drawnMesh(node.grid)) {
        all[2] = {*mesh};
        all[0].stride = ceilDiv(all[0].dim.size, std::max<Index>(4 * mostDrawnPoints / mesh->size, 1));
        return all;
    }
    while (all[0].interiorCount() * all[1].interiorCount() * all[2].interiorCount() > mostDrawnPoints)
        ++std::ranges::max_element(all, {}, &Sampling::interiorCount)->stride;
    return all;
}

std::pair<Dimension, DrawnAxis> drawnAxisOf(const Sampling& sampling, const Selection& selection)
{
    const Dimension& dim = sampling.dim;
    Dimension axis = resultAxis(dim, Range{0, 0});
    axis.name = dim.key();
    axis.caption = dim.isResampled() ? dim.name : dim.caption;
    axis.numbered = dim.edges.empty() && dim.spacing == 1 && (dim.size > 1 || dim.nodes.empty());
    Values nodes;
    DrawnAxis drawn{.cells = sampling.cells(), .stride = sampling.stride};
    if (sampling.descends())
        std::ranges::reverse(drawn.cells);
    const Range chosen = dim.size > 1 ? selection.on(dim).span() : Range{0, 1};
    for (const Range cell : drawn.cells) {
        const Range here{std::ssize(nodes), std::ssize(nodes) + 1};
        if (cell.begin >= 0 && cell.end <= dim.size)
            drawn.interior = hull(drawn.interior, here);
        if (cell.end > chosen.begin && cell.begin < chosen.end)
            drawn.selected = hull(drawn.selected, here);
        nodes.push_back(sampling.node(cell.begin));
        drawn.edges.push_back(std::min(sampling.edge(cell.begin), sampling.edge(cell.end)));
    }
    drawn.edges.push_back(std::max(sampling.edge(drawn.cells.back().begin), sampling.edge(drawn.cells.back().end)));
    axis.setNodes(std::move(nodes));
    return {axis, drawn};
}

class FieldSampler {
public:
    FieldSampler(const Dataset& dataset, const Request& request, Engine& engine)
        : m_study(dataset, request, engine)
        , m_quantity(m_study.quantities().front())
        , m_stored(dataset.find(m_quantity.heading))
        , m_node(m_study.graph()[m_quantity.patch.node])
        , m_samplings(samplingsOf(
              request.onPointsOf.empty() ? m_node : m_study.graph()[m_study.quantity(request.onPointsOf).patch.node]))
    {
        if (std::ranges::all_of(m_samplings, [](const Sampling& each) { return each.dim.size == 1; }))
            throw UsageError("'{}' does not vary along x, y or z. Give its axes roles with --axes.",
                             m_quantity.heading);
        // A name that the user has defined hides the field.
        if (m_stored && (!request.onPointsOf.empty() || m_study.formulas().field(*m_stored) != m_quantity.patch.node))
            m_stored = nullptr;
    }

    Result run()
    {
        Result result = m_study.result({m_quantity});
        result.report.selections = chooseRegion();
        std::vector<Dimension> dims;
        for (const Sampling& sampling : m_samplings)
            std::tie(dims.emplace_back(), result.report.drawn.emplace_back())
                = drawnAxisOf(sampling, m_study.selection());
        Variable& field = result.variables.emplace_back(
            variableOf(m_quantity.heading, dims, sample(shapeOf(dims), result.report.drawn)));
        field.quantity = m_quantity.heading;
        field.units = m_node.units.text();
        result.report.method = "field " + m_quantity.heading;
        addNotes(result.notes);
        return result;
    }

private:
    void addNotes(Names& notes) const
    {
        Names thinned;
        for (const Sampling& sampling : std::views::reverse(m_samplings)) {
            const std::string key = sampling.dim.key();
            if (sampling.stride > 1)
                thinned.push_back(fmt::format("1 point in {} along {}", sampling.stride, key));
            if (sampling.dim.size > 1 && m_study.selection().lists(key))
                notes.push_back(fmt::format("The outline spans the listed points of {} and all between them.", key));
        }
        if (!thinned.empty())
            notes.push_back(fmt::format("Thinned for drawing only: {}.", join(thinned)));
    }

    /// All of space, at the last selected time and the first index of any other axis. Returns those in words.
    Labels chooseRegion()
    {
        Labels places;
        for (std::size_t i = 0; i < m_node.grid.size(); ++i) {
            const Dimension& dim = *m_node.grid[i];
            Indices& taken = m_quantity.patch.region[i];
            const Index index = dim.role == Role::Time ? taken.span().end - 1 : taken.span().begin;
            const bool isDrawn = dim.isSpatial() || &dim == drawnMesh(m_node.grid);
            taken = isDrawn ? Range{0, dim.size} : Range{index, index + 1};
            if (!isDrawn)
                places.push_back(placeOn(dim, index, dim.key()));
        }
        return places;
    }

    static std::size_t placeOf(const std::string& key)
    {
        return 2 - static_cast<std::size_t>(roleNamed(key).value_or(Role::X));
    }

    /// With a point for each drawn cell, those of the halo too.
    Domain drawnDomain()
    {
        Domain domain = Domain::of(m_study.graph(), m_quantity.patch, {});
        for (Domain::Axis& axis : domain.axes)
            axis.extent = m_samplings[placeOf(axis.key)].walk().size();
        return domain;
    }

    /// The first output is the quantity, and the second is what is stored there, halo or not.
    Program lower(Pass& pass, NodeId node)
    {
        AxisMaps stored = pass.domain().maps(m_node.grid, m_quantity.patch.region);
        AxisMaps inside = stored;
        for (std::size_t dim = 0; dim < stored.size(); ++dim) {
            if (stored[dim].axis < 0)
                continue;
            stored[dim].walk = m_samplings[placeOf(m_node.grid[dim]->key())].walk();
            inside[dim].walk = stored[dim].walk.confined(m_node.grid[dim]->size, false);
        }
        Lowering lowering = pass.lowering();
        const ValueId rim
            = m_stored ? lowering.lower(m_study.graph().field(*m_stored), stored) : lowering.builder().constant(gap);
        return lowering.builder().extract({lowering.lower(node, inside), rim});
    }

    Values sample(const Shape& shape, const std::vector<DrawnAxis>& drawn)
    {
        const NodeId node = m_study.kept(m_quantity.patch.node);
        m_study.means().resolve(std::vector<Patch>{{node, m_quantity.patch.region}});
        Pass pass(m_study.engine(), m_study.graph(), m_study.means().known(), drawnDomain());
        const Program program = lower(pass, node);
        const Shape strides = denseStrides(shape);
        std::vector<std::size_t> places;
        for (const Domain::Axis& axis : pass.domain().axes)
            places.push_back(placeOf(axis.key));

        // Each cell is set by one process, so a sum over a team puts them together.
        Values samples(product(shape));
        pass.run({.bytesPerCell = 64}, {bySum(samples)}, [&](const Slab& slab) {
            const ReduceTask task{
                slab.bind(program), std::vector<bool>(slab.box.size()), {Reduction::Sum, Reduction::Sum}};
            const Values outputs = pass.device().reduce(task, pass.job());
            const double* const inside = outputs.data();
            const double* const stored = inside + outputs.size() / 2;
            Index point = 0;
            forEachIndex(shapeOf(slab.box), [&](const Shape& index) {
                Index offset = 0;
                bool inRim = false;
                for (std::size_t axis = 0; axis < index.size(); ++axis) {
                    const std::size_t place = places[axis];
                    const Index along = slab.box[axis].begin + index[axis];
                    const Index cell = m_descends[place] ? std::ssize(drawn[place].cells) - 1 - along : along;
                    offset += cell * strides[place];
                    inRim = inRim || cell < drawn[place].interior.begin || cell >= drawn[place].interior.end;
                }
                samples[offset] = inRim ? stored[point] : inside[point];
                ++point;
            });
        });
        return samples;
    }

    Study m_study;
    Study::Quantity m_quantity;
    const Variable* m_stored;
    const Node& m_node;
    Samplings m_samplings;
    std::array<bool, 3> m_descends{m_samplings[0].descends(), m_samplings[1].descends(), m_samplings[2].descends()};
};

/// The first quantity at one time, on the axes z, y and x, for drawing. A large field is thinned, never averaged, so
/// each value is a true one. The halo of a field holds its stored values, and that of a formula holds gaps.
Result fieldView(const Dataset& dataset, const Request& request, Engine& engine)
{
    return FieldSampler(dataset, request, engine).run();
}

} // namespace

AnalysisEntry describeField()
{
    return {Analysis::Field, "field", fieldView, "Draws three slices through a field or a formula, with its halo",
            "halocline field les.jld2 -v w --at z=-8 -o w.png\n"
            "halocline field cube.npy --halo 3 --limits=-1:1 -o cube.pdf"};
}

} // namespace halocline
