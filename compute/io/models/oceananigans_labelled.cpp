#include "compute/io/conventions/axis_names.h"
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

bool describesGrid(const std::string& path)
{
    return std::ranges::any_of(Names{"Δ", "bottom_height", "inactive_nodes_", "peripheral_nodes_", "immersed_grid_"},
                               [&](const std::string& start) { return path.starts_with(start); });
}

/// A curvilinear grid has indices for coordinates, and its spacings are fields.
void weighBySpacings(Variable& field, const Dataset& dataset)
{
    const std::string code = field.locationCode().substr(0, 2) + "a";
    const bool curvilinear
        = std::ranges::any_of(field.dims, [](const Dimension& dim) { return dim.name.starts_with("i_"); });
    if (curvilinear && !field.auxiliary && dataset.find("Δx_" + code) && dataset.find("Δy_" + code))
        field.weights = {{"Δx_" + code, {Role::X}}, {"Δy_" + code, {Role::Y}}};
}

void applyImmersedBoundary(Dataset& dataset)
{
    const Variable* bottom = dataset.find("bottom_height");
    const std::vector<Dimension> axes = dataset.axes();
    const auto z = std::ranges::find(axes, Role::Z, &Dimension::role);
    if (dataset.find("inactive_nodes_ccc")) {
        maskSolidCells(dataset, "inactive_nodes_ccc");
    } else if (bottom && bottom->locationCode()[2] == '-' && z != axes.end() && z->location == Location::Centre
               && !z->nodes.empty()) {
        dataset.variables.push_back(solidBelow(*bottom, *z));
        maskSolidCells(dataset, dataset.variables.back().name);
    } else if (bottom || std::ranges::any_of(dataset.variables, [](const Variable& v) {
                   return v.name.starts_with("inactive_nodes_");
               })) {
        dataset.warnings.emplace_back(immersedWarning);
    }
}

} // namespace

void applyOceananigans(const LabelledFile& file, Dataset& dataset)
{
    bool recognised = false;
    for (Variable& variable : dataset.variables) {
        for (Dimension& dim : variable.dims) {
            if (partnerName(dim).empty())
                continue;
            recognised = true;
            inferTopology(file, dim);
            dim.haloUnknown = dim.size > 1 && file.attributes.contains("output_includes_halos");
            if (const auto axis = gridAxisOf(file, dim))
                applyGridAxis(dim, *axis);
        }
    }
    if (!recognised)
        return;
    dataset.format += ", Oceananigans";
    for (Variable& variable : dataset.variables) {
        variable.auxiliary = variable.auxiliary || describesGrid(variable.path);
        weighBySpacings(variable, dataset);
    }
    applyImmersedBoundary(dataset);
    if (file.attributes.text("grid_reconstruction_metadata/immersed_boundary_type").find("PartialCell")
        != std::string::npos)
        dataset.warnings.emplace_back(partialCellWarning);
}

} // namespace halocline
