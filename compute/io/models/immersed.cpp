#include "compute/io/models/immersed.h"

#include "compute/field/derived.h"
#include "compute/formula/tokens.h"
#include "compute/grid/facts.h"

#include <algorithm>

namespace halocline {
namespace {

/// `of` gives the value from a level and the height of the bottom.
Variable overBottom(std::string name, const Variable& bottom, const Dimension& z,
                    std::function<double(Index, double)> of)
{
    const auto compute = [heights = bottom.source, of = std::move(of)](const Box& box, std::byte* out) {
        const Values floor = heights->readDoubles({box.begin() + 1, box.end()});
        auto* next = reinterpret_cast<double*>(out);
        for (Index level = box[0].begin; level < box[0].end; ++level)
            for (const double height : floor)
                *next++ = of(level, height);
    };
    const Shape shape = inFrontOf(z.size, bottom.source->shape());
    Variable variable
        = makeVariable(std::move(name), computedSource(Scalar::Float64, shape, Shape(shape.size(), 1), compute));
    variable.dims = bottom.dims;
    variable.dims.insert(variable.dims.begin(), z);
    variable.auxiliary = true;
    return variable;
}

Values edgesWithHalo(Dimension z)
{
    z.halo = {};
    z.haloUnknown = false;
    const Values edges = z.interior().edges;
    return edges.empty() ? Values(z.size + 1, gap) : edges;
}

/// The stored indices of the cells on the low side of a field's points, less those of the points. None if the field is
/// a mean along this axis, or lies outside the cells.
std::optional<Index> offsetInCells(const Dimension& cells, const Dimension* own)
{
    if (!own || (own->size == 1 && own->nodes.empty()))
        return cells.interiorSize() == 1 ? std::optional(cells.halo.low) : std::nullopt;
    if (cells.nodes.empty() || own->nodes.empty())
        return own->interiorSize() == cells.interiorSize() ? std::optional(own->first - cells.first) : std::nullopt;
    // NetCDF does not number the points of a slice, so they are found by their coordinates.
    const double node = own->nodes[own->halo.low];
    const auto cell = std::ranges::lower_bound(cells.nodes, node - 2 * cells.coordinateNoise()) - cells.nodes.begin();
    return cell + own->interiorSize() <= cells.size + 1 ? std::optional(cell - own->halo.low) : std::nullopt;
}

struct SliceAxis {
    Index offset = 0;
    bool onFaces = false;
    Range cells; ///< The interior ones.

    [[nodiscard]] Index cell(Index i, Index side) const
    {
        return std::clamp(i + offset - (onFaces ? side : 0), cells.begin, cells.end - 1);
    }
};

/// 1 at the points of a slice that touch a solid cell.
SourcePtr solidOnSlice(const SourcePtr& solid, const std::vector<SliceAxis>& axes, const Shape& shape)
{
    return computedSource(Scalar::Float64, shape, Shape(shape.size(), 1), [=](const Box& box, std::byte* out) {
        Box needed;
        Shape sides;
        for (std::size_t i = 0; i < axes.size(); ++i) {
            needed.push_back({axes[i].cell(box[i].begin, 1), axes[i].cell(box[i].end - 1, 0) + 1});
            sides.push_back(axes[i].onFaces ? 2 : 1);
        }
        const Values cells = solid->readDoubles(needed);
        const Shape strides = denseStrides(shapeOf(needed));
        const std::span touches(reinterpret_cast<double*>(out), product(shapeOf(box)));
        std::ranges::fill(touches, 0);
        forEachIndex(sides, [&](const Shape& side) {
            auto next = touches.begin();
            forEachIndex(shapeOf(box), [&](const Shape& point) {
                Index at = 0;
                for (std::size_t i = 0; i < axes.size(); ++i)
                    at += strides[i] * (axes[i].cell(box[i].begin + point[i], side[i]) - needed[i].begin);
                *next = cells[at] != 0 ? 1 : *next;
                ++next;
            });
        });
    });
}

bool coversWhole(const Variable& field, const Variable& solid)
{
    return std::ranges::all_of(solid.dims, [&](const Dimension& cells) {
        const Dimension* own = field.axis(cells.role);
        const Index extra = own ? own->interiorSize() - cells.interiorSize() : -1;
        const bool startsAlike = own && own->first + own->halo.low == cells.first + cells.halo.low;
        return cells.size == 1 || (startsAlike && (extra == 0 || (extra == 1 && own->location == Location::Face)));
    });
}

/// Empty if the field is a mean along some axis.
std::string maskOfSlice(Dataset& dataset, const Variable& field, const Variable& solid)
{
    std::vector<Dimension> dims;
    std::vector<SliceAxis> axes;
    for (const Dimension& cells : solid.dims) {
        const Dimension* own = field.axis(cells.role);
        const auto offset
            = own && (own->haloUnknown || own->interiorSize() < 1) ? std::nullopt : offsetInCells(cells, own);
        if (!offset || cells.interiorSize() < 1)
            return "";
        dims.push_back(own ? *own : Dimension{.name = cells.name, .role = cells.role});
        axes.push_back(
            {*offset, dims.back().location == Location::Face, {cells.halo.low, cells.size - cells.halo.high}});
    }
    return addInternal(dataset, dims, solidOnSlice(solid.source, axes, shapeOf(dims))) + " == 0";
}

} // namespace

Variable solidBelow(const Variable& bottom, const Dimension& z, std::optional<double> leastFraction)
{
    const auto isSolid = [leastFraction, centres = z.nodes, edges = edgesWithHalo(z)](Index level, double height) {
        if (!leastFraction)
            return centres[level] <= height ? 1.0 : 0.0;
        // The model has lowered the bottom to leave at least that fraction, and the file has rounded it.
        const double thickness = edges[level + 1] - edges[level];
        return edges[level + 1] - height < (1 - 1e-3) * *leastFraction * thickness || height >= edges[level + 1] ? 1.0
                                                                                                                 : 0.0;
    };
    Variable solid = overBottom("solid_cells", bottom, z, isSolid);
    solid.description = "1 in the solid cells of the immersed grid";
    return solid;
}

void describePartialCells(Dataset& dataset, const Variable& bottom, const Dimension& z)
{
    const Variable open = overBottom("open", bottom, z, [edges = edgesWithHalo(z)](Index level, double height) {
        const double above = edges[level + 1] - std::max(height, edges[level]);
        return above > 0 ? above : edges[level + 1] - edges[level];
    });
    dataset.facts.push_back({GridQuantity::Dz, Provenance::Derived, addInternal(dataset, open.dims, open.source),
                             "the thickness of partial cells"});
    assume(dataset, GridQuantity::Dz,
           "The grid has partial bottom cells, which count as whole ones in a mean of a slice.");
}

void maskSolidCells(Dataset& dataset, const std::string& solid)
{
    const Variable cells = dataset.at(solid);
    Names unmasked;
    // By index, since the masks of slices are added meanwhile.
    for (std::size_t i = 0; i < dataset.variables.size(); ++i) {
        const Variable field = dataset.variables[i];
        if (field.auxiliary)
            continue;
        const std::string mask
            = coversWhole(field, cells) ? quotedName(solid) + " == 0" : maskOfSlice(dataset, field, cells);
        dataset.variables[i].landMask = mask;
        if (mask.empty() && std::ranges::count_if(field.dims, [](const Dimension& dim) {
                                return dim.isSpatial() && dim.size > 1;
                            }) > 1)
            unmasked.push_back(field.name);
    }
    dataset.notes.emplace_back("Solid cells of the immersed grid, and their faces, are left out.");
    if (!unmasked.empty())
        dataset.warnings.push_back(
            fmt::format("Solid cells count in means of {}, for want of the whole grid. Leave them out with --mask.",
                        listed(unmasked)));
}

} // namespace halocline
