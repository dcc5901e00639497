#include "compute/io/models/models.h"

#include "compute/grid/facts.h"
#include "compute/grid/masks.h"

#include <algorithm>

namespace halocline {
namespace {

/// The point of a field of the mesh or of a restart, which is in its name: t, u, v, w, f, uw or vw. Else empty.
std::string pointInName(const std::string& name)
{
    for (const std::string point : {"t", "u", "v", "w", "f", "uw", "vw"})
        for (const char* form : {"e1{}", "e2{}", "e3{}", "e3{}_0", "e3{}_1d", "glam{}", "gphi{}", "gdep{}_0",
                                 "gdep{}_1d", "{}mask", "{}maskutil", "ff_{}"})
            if (name == fmt::format(fmt::runtime(form), point))
                return point;
    return contains({"un", "ub", "vn", "vb"}, name) ? name.substr(0, 1) : "";
}

/// The point in a text such as "depthu", "x_grid_U" or "ocean U grid variables". Else empty.
std::string pointIn(const std::string& text)
{
    const std::string lower = lowerCase(text);
    for (const std::string point : {"t", "u", "v", "w", "f"})
        for (const std::string& mark : {"grid_" + point, "ocean " + point + " grid"})
            if (lower == "depth" + point || lower.find(mark) != std::string::npos)
                return point;
    return "";
}

std::string pointOfFile(const Dataset& dataset)
{
    Names points;
    for (const Variable& field : dataset.variables)
        for (const Dimension& dim : field.dims)
            if (const std::string point = pointIn(dim.name); !point.empty())
                addOnce(points, point);
    for (const char* attribute : {"description", "name", "file_name"})
        if (const std::string point = pointIn(dataset.attributes.text(attribute)); points.empty() && !point.empty())
            points.push_back(point);
    return points.size() == 1 ? points[0] : "";
}

std::string pointOf(const Variable& field, const std::string& ofFile)
{
    std::string point = pointInName(field.name);
    for (const Dimension& dim : field.dims)
        point = point.empty() ? pointIn(dim.name) : point;
    return point.empty() ? ofFile : point;
}

/// W is on the top of its cell, which is the low side of an axis that points down.
void placeAtPoint(Variable& field, const std::string& point)
{
    constexpr auto reason = "NEMO's staggering";
    if (point.starts_with('u') || point == "f")
        placeOnHighFaces(field, {Role::X}, reason);
    if (point.starts_with('v') || point == "f")
        placeOnHighFaces(field, {Role::Y}, reason);
    for (Dimension& dim : field.dims) {
        if (dim.role != Role::Z)
            continue;
        dim.downward = true;
        dim.units = dim.units.empty() && dim.hasCoordinates() ? "m" : dim.units;
        if (!point.ends_with('w') || dim.location == Location::Face)
            continue;
        // The mesh has one axis of levels for both.
        if (dim.name != "depthw")
            dim.nodes = dim.edges = {};
        dim.location = Location::Face;
        dim.why.location = reason;
    }
}

/// A process that writes its own file says where its part lies.
void placeTile(const Attributes& attributes, Dimension& dim)
{
    const auto countOf = [&](const char* name) {
        const Values both = attributes.numbers(name);
        const double count = both.size() == 2 ? both[static_cast<std::size_t>(dim.role)] : 0;
        return count >= 0 && count < 1e9 ? static_cast<Index>(count) : 0;
    };
    const Halo halo{countOf("DOMAIN_halo_size_start"), countOf("DOMAIN_halo_size_end")};
    if (attributes.number("DOMAIN_number_total", 1) <= 1 || countOf("DOMAIN_size_local") != dim.size
        || halo.low + halo.high >= dim.size)
        return;
    dim.tileStart = countOf("DOMAIN_position_first") - 1;
    dim.halo = halo;
    dim.why.halo = "the file's DOMAIN attributes";
}

/// The files of the four points all call their own positions and areas by the same names.
void renameOwnGrid(Dataset& dataset, const std::string& point)
{
    for (const std::string name :
         {"nav_lon", "nav_lat", "bounds_lon", "bounds_lat", "bounds_nav_lon", "bounds_nav_lat", "area"}) {
        if (!dataset.find(name))
            continue;
        for (Variable& field : dataset.variables) {
            if (field.name == name)
                field.name += "_" + point;
            for (const char* key : {"coordinates", "bounds"})
                if (Names words = field.attributes.words(key); contains(words, name)) {
                    std::ranges::replace(words, name, fmt::format("{}_{}", name, point));
                    field.attributes[key].text = join(words, " ");
                }
            if (field.attributes.terms("cell_measures")["area"] == name)
                field.attributes["cell_measures"].text = fmt::format("area: {}_{}", name, point);
        }
    }
}

void placeNemoAxes(const LabelledFile&, Dataset& dataset)
{
    const std::string ofFile = pointOfFile(dataset);
    for (Variable& field : dataset.variables) {
        placeAtPoint(field, pointOf(field, ofFile));
        for (Dimension& dim : field.dims)
            if (dim.role <= Role::Y)
                placeTile(dataset.attributes, dim);
    }
    if (!ofFile.empty() && ofFile != "t")
        renameOwnGrid(dataset, ofFile);
}

void maskNemoLand(Dataset& dataset)
{
    const auto isData = [](const Variable& field) { return pointInName(field.name).empty() || field.name.size() == 2; };
    const Variable* bottom = realField(dataset, "bottom_level");
    std::vector<Mask> masks = masksAmong(dataset, {"tmask", "umask", "vmask"});
    if (masks.empty() && bottom)
        masks
            = masksOfLevels(dataset, Variable(*bottom), dataset.find("top_level") ? "top_level" : "1", "bottom_level");
    applyMasks(dataset, masks,
               "NEMO stores land as 0, and no mask is at hand for it, so land counts as water. Give "
               "mesh_mask.nc with --grid, or leave land out with --mask.",
               isData);
    for (Variable& field : dataset.variables)
        field.closedBelow = contains({"woce", "wo", "vovecrtz"}, field.name) && field.spans(Role::Z);
}

void describeNemo(Dataset& dataset)
{
    maskNemoLand(dataset);
    if (dataset.attributes.text("VertCoord") == "sco" || numberIn(dataset, "ln_sco").value_or(0) != 0)
        for (const char* name : {"gdept_0", "gdepw_0"})
            if (realField(dataset, name))
                dataset.facts.push_back({GridQuantity::Height, Provenance::Stated, std::string("-") + name, name});
    assume(dataset, GridQuantity::Dz,
           "NEMO's thicknesses e3t are not at hand, so partial cells count as whole ones. "
           "Give mesh_mask.nc with --grid.");
}

} // namespace

ModelEntry nemoModel()
{
    using enum GridQuantity;
    return {.name = "NEMO",
            .marks = {"deptht", "depthu", "depthv", "depthw", "nav_lev", "e1t", "tmask+nav_lat", "nav_lat+time_counter",
                      "nav_lat_grid_T", "x_grid_T"},
            .gridFiles = {"mesh_mask.nc", "*mesh_mask*.nc", "mesh_hgr.nc", "mesh_zgr.nc", "mask.nc", "domain_cfg.nc",
                          "*domain_cfg*.nc"},
            .gridMarks = {"e1t", "tmask", "e3t_0"},
            .fields
            = {{Dx, {"e1t", "e1u", "e1v", "e1f"}},
               {Dy, {"e2t", "e2u", "e2v", "e2f"}},
               {Dz, {"e3t", "e3u", "e3v", "e3w", "e3t_0", "e3u_0", "e3v_0", "e3w_0", "e3f_0", "e3uw_0", "e3vw_0"}}},
            .placeAxes = placeNemoAxes,
            .describeGrid = describeNemo};
}

} // namespace halocline
