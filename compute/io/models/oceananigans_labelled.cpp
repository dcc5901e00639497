#include "compute/field/derived.h"
#include "compute/grid/facts.h"
#include "compute/io/conventions/axis_names.h"
#include "compute/io/conventions/cf_axes.h"
#include "compute/io/models/immersed.h"
#include "compute/io/models/models.h"

#include <algorithm>
#include <fmt/format.h>

namespace halocline {
namespace {

/// "xC" or "x_caa", with its partner "xF" or "x_faa".
std::string partnerName(const Dimension& dim)
{
    std::string name = dim.name;
    const auto at = name.size() == 2 ? 1 : name.find_first_of("cf", name.find('_'));
    if (!locationOfName(name) || at == std::string::npos
        || std::string_view("cfCF").find(name[at]) == std::string_view::npos)
        return "";
    name[at] = name[at] == 'c' ? 'f' : name[at] == 'f' ? 'c' : name[at] == 'C' ? 'F' : 'C';
    return name;
}

/// One more face than centres means walls. Coordinates are written whether or not a field uses them.
void inferTopology(const LabelledFile& file, Dimension& dim)
{
    const LabelledArray* partner = file.find(partnerName(dim));
    if (!partner || partner->source->shape().size() != 1 || dim.size < 2)
        return;
    const bool equal = partner->source->shape()[0] == dim.size;
    dim.topology = equal ? Topology::Periodic : Topology::Bounded;
    dim.why.topology = equal ? "as many faces as centres" : "one more face than centres";
}

struct GridAxis {
    std::string topology;
    Index cells = 0;
    Index halo = 0;
};

/// From the arguments of the grid's constructor, which leave out flat axes. With several grids, their groups start
/// with "grid_2_" and their dimensions end in "_grid2".
std::optional<GridAxis> gridAxisOf(const LabelledFile& file, const Dimension& dim)
{
    const auto mark = dim.name.rfind("_grid");
    const std::string group = (mark == std::string::npos ? "" : fmt::format("grid_{}_", dim.name.substr(mark + 5)))
                              + "underlying_grid_reconstruction_kwargs/";
    const auto keyOf = [&](const std::string& name) {
        return file.attributes.contains(group + name) ? group + name : "grid/" + group + name;
    };
    Names topologies = split(file.attributes.text(keyOf("topology")), "(), .");
    std::erase_if(topologies,
                  [](const std::string& word) { return word.empty() || word == "Oceananigans" || word == "Grids"; });
    const auto axis = static_cast<std::size_t>(dim.role);
    if (topologies.size() != 3 || axis > 2)
        return std::nullopt;
    const auto countOf = [&](const char* name) {
        const std::vector<double> counts = file.attributes.numbers(keyOf(name));
        const std::size_t place
            = counts.size() == 3 ? axis : axis - std::count(topologies.begin(), topologies.begin() + axis, "Flat");
        return place < counts.size() && counts[place] >= 0 && counts[place] < 1e9 ? static_cast<Index>(counts[place])
                                                                                  : -1;
    };
    const GridAxis found{topologies[axis], countOf("size"), countOf("halo")};
    return found.cells > 0 && found.halo >= 0 ? std::optional(found) : std::nullopt;
}

/// A slice has no halo along the axes that it cuts.
void applyGridAxis(Dimension& dim, const GridAxis& axis)
{
    const Index interior = axis.cells + (dim.location == Location::Face && axis.topology == "Bounded" ? 1 : 0);
    if (dim.size > interior && dim.size != interior + 2 * axis.halo)
        return;
    dim.haloUnknown = false;
    dim.halo = dim.size > interior ? Halo{axis.halo, axis.halo} : Halo();
    dim.why.halo = fmt::format("{} stored, and the grid has {}", dim.size, interior);
    dim.topology = axis.topology == "Periodic" && dim.size >= interior ? Topology::Periodic : Topology::Bounded;
    dim.why.topology = dim.size < interior ? "only part of the axis is stored" : "the grid is " + axis.topology;
}

bool describesGrid(const Variable& variable)
{
    const std::string name = variable.path.substr(variable.path.rfind('/') + 1);
    const Names starts{"Δ", "Az_", "bottom_height", "inactive_nodes_", "peripheral_nodes_", "immersed_"};
    return variable.path.starts_with("grid/") || variable.path.starts_with("immersed_grid_")
           || std::ranges::any_of(starts, [&](const std::string& start) { return name.starts_with(start); });
}

/// A curvilinear grid has indices for coordinates, and its spacings are fields.
void stateSpacings(Dataset& dataset)
{
    for (const std::string code : {"cca", "fca", "cfa", "ffa"}) {
        if (!dataset.hasDimension(code[0] == 'c' ? "i_caa" : "i_faa"))
            continue;
        stateFields(dataset, GridQuantity::Dx, {"Δx_" + code});
        stateFields(dataset, GridQuantity::Dy, {"Δy_" + code});
        stateFields(dataset, GridQuantity::Area, {"Az_" + code});
    }
}

/// Of any group, as its place has changed between versions.
std::optional<double> leastFractionIn(const Dataset& dataset)
{
    bool isPartial = false;
    std::optional<double> least;
    for (const auto& [name, attribute] : dataset.attributes) {
        isPartial = isPartial || attribute.text.find("PartialCell") != std::string::npos;
        if (name.ends_with("minimum_fractional_cell_height"))
            least = dataset.attributes.number(name, 0);
    }
    // The stored bottom leaves no smaller part of a cell, so any part that is left is open.
    return isPartial ? least.value_or(0) : least;
}

/// The heights of the bottom on x and y alone.
std::optional<Variable> bottomOf(const Dataset& dataset)
{
    const Variable* bottom = realField(dataset, "bottom_height");
    if (!bottom || bottom->spans(Role::Z) || bottom->axis(Role::Time))
        return std::nullopt;
    return bottom->axis(Role::Z) ? sliceOf(*bottom, bottom->axis(Role::Z) - bottom->dims.data(), 0) : *bottom;
}

void describeImmersedBoundary(Dataset& dataset)
{
    const Names masks{"inactive_nodes_ccc",
                      "immersed_boundary_mask_ccc",
                      "peripheral_nodes_ccc",
                      "immersed_boundary_mask",
                      "immersed_boundary/mask",
                      "grid/immersed_boundary/mask",
                      "immersed_grid_reconstruction_args/mask"};
    const auto mask = std::ranges::find_if(masks, [&](const std::string& name) { return realField(dataset, name); });
    const auto bottom = bottomOf(dataset);
    const auto least = leastFractionIn(dataset);
    const std::vector<Dimension> axes = dataset.axes();
    const auto z = std::ranges::find(axes, Role::Z, &Dimension::role);
    const bool hasFloor = bottom && z != axes.end() && z->location == Location::Centre && !z->nodes.empty();
    if (mask != masks.end()) {
        maskSolidCells(dataset, *mask);
    } else if (hasFloor) {
        dataset.variables.push_back(solidBelow(*bottom, *z, least));
        maskSolidCells(dataset, "solid_cells");
    } else if (std::ranges::any_of(dataset.variables, [](const Variable& variable) {
                   return variable.name == "bottom_height" || variable.name.starts_with("inactive_nodes_")
                          || variable.name.starts_with("immersed_boundary_mask");
               })) {
        dataset.warnings.emplace_back(immersedWarning);
    }
    if (least && hasFloor)
        describePartialCells(dataset, *bottom, *z);
    else if (least)
        assume(dataset, GridQuantity::Dz,
               "The grid has partial bottom cells, which count as whole ones for want of its bottom_height.");
}

bool isOceananigans(const Dataset& dataset)
{
    return std::ranges::any_of(dataset.variables, [](const Variable& variable) {
        return std::ranges::any_of(variable.dims, [](const Dimension& dim) { return !partnerName(dim).empty(); });
    });
}

} // namespace

void placeOceananigans(const LabelledFile& file, Dataset& dataset)
{
    if (!isOceananigans(dataset))
        return;
    dataset.format += ", Oceananigans";
    forEachDimension(dataset, [&](Dimension& dim) {
        if (partnerName(dim).empty())
            return;
        dim.haloUnknown = dim.size > 1 && file.attributes.contains("output_includes_halos");
        if (const LabelledArray* own = file.find(dim.name); own && wasCut(own->attributes, dim.size))
            return;
        inferTopology(file, dim);
        if (const auto axis = gridAxisOf(file, dim))
            applyGridAxis(dim, *axis);
    });
    for (Variable& variable : dataset.variables)
        variable.auxiliary = variable.auxiliary || describesGrid(variable);
}

void describeOceananigans(Dataset& dataset)
{
    if (!isOceananigans(dataset))
        return;
    stateSpacings(dataset);
    describeImmersedBoundary(dataset);
}

} // namespace halocline
