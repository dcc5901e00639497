#include "compute/io/models/models.h"

#include "compute/field/derived.h"
#include "compute/grid/facts.h"
#include "compute/grid/masks.h"

#include <algorithm>

namespace halocline {
namespace {

/// On a B grid the velocities lie at the north-east corners, under the same dimensions as the centres.
void placeCorners(const LabelledFile&, Dataset& dataset)
{
    const Names ofCorners{"ULON", "ULONG", "ULAT", "UAREA", "uarea", "DXU",  "DYU",
                          "dxu",  "dyu",   "KMU",  "umask", "HU",    "ANGLE"};
    for (Variable& field : dataset.variables) {
        const std::string code = field.attributes.text("grid_loc");
        const Names coordinates = field.attributes.words("coordinates");
        const bool atCorner = contains(ofCorners, field.name) || contains(coordinates, "ULON")
                              || (contains(coordinates, "ULONG") && contains(coordinates, "ULAT"));
        if (code.size() == 4 ? code[1] == '2' : atCorner || contains(coordinates, "ELON") || field.name == "earea")
            placeOnHighFaces(field, {Role::X}, "the model's staggering");
        if (code.size() == 4 ? code[2] == '2' : atCorner || contains(coordinates, "NLON") || field.name == "narea")
            placeOnHighFaces(field, {Role::Y}, "the model's staggering");
    }
}

/// Its latitudes are nominal where the grid leaves the circles of latitude for its two northern poles.
void describeMom(Dataset& dataset)
{
    constexpr double arcticCircle = 66;
    const std::vector<Dimension> axes = dataset.axes();
    const auto y = std::ranges::find(axes, Metric::Latitude, &Dimension::metric);
    if (y == axes.end() || y->nodes.empty() || std::ranges::max(y->nodes) < arcticCircle)
        return;
    for (const GridQuantity what : {GridQuantity::Area, GridQuantity::Dx, GridQuantity::Dy})
        assume(dataset, what,
               "MOM's grid is usually tripolar, and its cells in the Arctic are then not those that its "
               "nominal latitudes imply. Give its static file with --grid.");
}

void maskBelow(Dataset& dataset, const std::string& top, const std::string& bottom, const std::string& formula)
{
    if (const Variable* deepest = realField(dataset, bottom))
        applyMasks(dataset, masksOfLevels(dataset, Variable(*deepest), top, formula), "",
                   [](const Variable& field) { return field.spans(Role::Z) && field.axis(Role::Time); });
}

/// The ocean counts its levels from the top, and the atmosphere from the ground.
void describeMpas(Dataset& dataset)
{
    if (dataset.find("layerThickness") || dataset.find("maxLevelCell"))
        forEachDimension(dataset, [](Dimension& dim) { dim.downward = dim.downward || dim.role == Role::Z; });
    maskBelow(dataset, dataset.find("minLevelCell") ? "minLevelCell" : "1", "maxLevelCell", "maxLevelCell");
    assume(dataset, GridQuantity::Dz,
           "The thickness of MPAS's levels is not at hand, so they count equally. Give a file "
           "that has layerThickness or zgrid.");
}

/// The area of a node is stored for the top of each level, and the number of levels counts faces.
void describeFesom(Dataset& dataset)
{
    if (const Variable* areas = realField(dataset, "nod_area")) {
        const Variable top = areas->dims.size() == 2 ? sliceOf(*areas, areas->dims[0].isMesh ? 1 : 0, 0) : *areas;
        dataset.facts.push_back(
            {GridQuantity::Area, Provenance::Stated, addInternal(dataset, top.dims, top.source), "nod_area"});
    }
    maskBelow(dataset, "1", "nlevels_nod2D", "(nlevels_nod2D - 1)");
    maskBelow(dataset, "1", "nlevels", "(nlevels - 1)");
}

void describeCm1(Dataset& dataset)
{
    // With terrain, the heights of the levels are a field.
    for (const char* name : {"zhval", "zh"})
        if (const Variable* heights = realField(dataset, name); heights && heights->dims.size() > 2)
            stateFields(dataset, GridQuantity::Height, {name});
    if (dataset.find("zs"))
        assume(dataset, GridQuantity::Dz,
               "The run has terrain, and the file lacks zhval, so levels are taken to be flat.");
}

} // namespace

std::vector<ModelEntry> tabulatedModels()
{
    using enum GridQuantity;
    return {
        {.name = "POP",
         .marks = {"TLONG+nlat", "TAREA"},
         .gridMarks = {"TAREA"},
         .fields = {{Area, {"TAREA", "UAREA"}}, {Dx, {"DXT", "DXU"}}, {Dy, {"DYT", "DYU"}}, {Dz, {"DZT", "DZU", "dz"}}},
         .placeAxes = placeCorners},
        {.name = "CICE",
         .marks = {"TLON+ni", "tarea"},
         .gridMarks = {"tarea"},
         .fields = {{Area, {"tarea", "uarea", "earea", "narea"}}, {Dx, {"dxt", "dxu"}}, {Dy, {"dyt", "dyu"}}},
         .masks = {"tmask", "umask"},
         .placeAxes = placeCorners},
        {.name = "MOM",
         .marks = {"xt_ocean", "xu_ocean", "xh+yh+zl", "xh+yh+z_l", "xh+yh+geolon", "xh+yh+grid_tile", "xq+yh", "xh+yq",
                   "lonh+lath"},
         .gridFiles = {"*static*.nc", "ocean_grid.nc", "ocean_geometry.nc"},
         .gridMarks = {"areacello"},
         .fields
         = {{Area, {"areacello", "areacello_cu", "areacello_cv", "areacello_bu", "area_t", "area_u", "Ah", "Aq"}},
            {Dx, {"dxt", "dxT", "dxu", "dxCu", "dxCv", "dxBu"}},
            {Dy, {"dyt", "dyT", "dyu", "dyCu", "dyCv", "dyBu"}},
            {Dz, {"thkcello", "dzt", "dht", "dzu", "dhu", "h"}}},
         .masks = {"wet", "wet_u", "wet_v", "wet_c"},
         .describeGrid = describeMom},
        {.name = "MPAS",
         .marks = {"nCells"},
         .gridFiles = {"*static.nc", "*init.nc", "*mesh.nc", "*grid.nc"},
         .gridMarks = {"areaCell"},
         .fields = {{Area, {"areaCell", "areaTriangle"}},
                    {Dz, {"layerThickness", "timeMonthly_avg_layerThickness"}},
                    {Height, {"zgrid", "zMid"}}},
         .describeGrid = describeMpas},
        {.name = "FESOM",
         .marks = {"nod2", "elem+nz1"},
         .gridFiles = {"fesom.mesh.diag.nc"},
         .gridMarks = {"nod_area"},
         .fields = {{Area, {"elem_area"}}},
         .describeGrid = describeFesom},
        {.name = "FVCOM", .marks = {"nele"}, .fields = {{Area, {"art1"}}}},
        {.name = "ICON",
         .marks = {"uuidOfHGrid", "ncells+clon"},
         .gridFiles = {"icon_grid*.nc"},
         .gridMarks = {"cell_area"},
         .fields = {{Area, {"cell_area"}}, {Height, {"z_mc", "z_ifc"}}, {Dz, {"prism_thick_c"}}},
         .masks = {"wet_c"}},
        {.name = "CAM", .marks = {"ncol"}, .gridMarks = {"area"}, .fields = {{Area, {"area", "area_d", "AREA"}}}},
        {.name = "CM1", .marks = {"CM1 version", "nkp1"}, .describeGrid = describeCm1}};
}

} // namespace halocline
