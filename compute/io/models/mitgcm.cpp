#include "compute/io/models/models.h"

#include "compute/field/units.h"
#include "compute/formula/tokens.h"
#include "compute/grid/facts.h"
#include "compute/grid/masks.h"
#include "compute/io/arrays/pieces.h"
#include "compute/io/models/mitgcm_grid.h"

#include <algorithm>

namespace halocline {
namespace {

/// The binary files, the NetCDF ones and xmitgcm each have their own capitals.
const Variable* gridField(const Dataset& dataset, const std::string& name)
{
    const auto found = std::ranges::find(dataset.variables, lowerCase(name),
                                         [](const Variable& variable) { return lowerCase(variable.name); });
    return found == dataset.variables.end() ? nullptr : realField(dataset, found->name);
}

/// Zud holds the far face of each cell.
void placeMitgcmAxes(const LabelledFile&, Dataset& dataset)
{
    forEachDimension(dataset, [](Dimension& dim) { dim.first = dim.name.starts_with("Zud") ? 1 : dim.first; });
    for (Variable& field : dataset.variables)
        field.auxiliary = field.auxiliary || field.name == "diag_levels" || field.name == "iter";
}

/// The level of the surface depends on ice shelves and on the vertical coordinate, so flat fields take every column
/// that holds water.
std::vector<Mask> waterMasks(Dataset& dataset)
{
    Names names;
    for (const char* name : {"hFacC", "hFacW", "hFacS"}) {
        const Variable* fractions = gridField(dataset, name);
        if (!fractions)
            continue;
        names.push_back(fractions->name);
        Variable top = *fractions;
        top.name = top.path = std::string(name) + "_top";
        if (top.dims[0].role == Role::Z)
            top.dims[0] = {.name = "z", .role = Role::Z};
        top.source = windowSource(fractions->source, wholeBox(top.shape()));
        top.auxiliary = true;
        dataset.variables.push_back(std::move(top));
    }
    return masksAmong(dataset, names);
}

/// A face of the water's surface or floor takes the mask of its cells, and no fraction.
void weighByFractions(Variable& field, const std::vector<Mask>& masks, const std::vector<Mask>& interiors)
{
    const Mask* water = bestMask(masks, field);
    if (!water)
        return;
    field.landMask = water->formula;
    const bool isOwn = std::ranges::all_of(water->dims, [&](const Dimension& dim) {
        return dim.size == 1 || std::ranges::find(field.dims, dim.key(), &Dimension::key)->location == dim.location;
    });
    if (isOwn && lowerCase(water->formula).starts_with("hfac"))
        field.weights.push_back({water->formula, {Role::X, Role::Y, Role::Z}, water->formula});
    // Open boundaries are given, and not computed.
    if (const Mask* interior = bestMask(interiors, field))
        field.landMask += "*" + interior->formula;
    field.closedBelow
        = contains({"W", "WVEL", "Wvel", "wVeltave", "WVELMASS"}, field.name.substr(field.name.rfind('/') + 1))
          && field.spans(Role::Z);
}

void stateMitgcmSizes(Dataset& dataset)
{
    const auto state = [&](GridQuantity what, const Names& names) {
        for (const std::string& name : names)
            if (const Variable* field = gridField(dataset, name))
                dataset.facts.push_back(factOf(*field, what));
    };
    state(GridQuantity::Area, {"RAC", "rA", "RAW", "RAS", "RAZ"});
    state(GridQuantity::OpenFraction, {"hFacC", "hFacW", "hFacS"});
    const std::vector<Dimension> axes = dataset.axes();
    const auto hasLengths
        = [](const Dimension& dim) { return dim.metric != Metric::Linear || Units(dim.units).inMetres(); };
    if (std::ranges::none_of(axes, [&](const Dimension& dim) { return dim.role == Role::X && hasLengths(dim); })) {
        state(GridQuantity::Dx, {"DXF", "DXC", "DXG", "DXV"});
        state(GridQuantity::Dy, {"DYF", "DYC", "DYG", "DYU"});
    }
}

void describeMitgcm(Dataset& dataset)
{
    stateMitgcmSizes(dataset);
    const std::vector<Mask> masks = waterMasks(dataset);
    const std::vector<Mask> interiors = masksAmong(dataset, {"maskInC", "maskInW", "maskInS"});
    // The reader of the binary files has warned of what its folder lacks.
    const bool isBinary = dataset.attributes.contains(mitgcmBinary);
    for (Variable& field : dataset.variables) {
        if (field.auxiliary || field.attributes.contains(mitgcmUnknownLevels)
            || lowerCase(field.name).starts_with("hfac"))
            continue;
        weighByFractions(field, masks, interiors);
        if (field.landMask.empty() && !isBinary)
            field.facts.push_back(
                {GridQuantity::Land, Provenance::Assumed, "",
                 "MITgcm stores land as 0, and no hFacC fits these levels, so land counts as water. Give "
                 "the grid files with --grid, or leave land out with --mask."});
    }
}

} // namespace

ModelEntry mitgcmModel()
{
    return {.name = "MITgcm",
            .marks = {mitgcmBinary, "MITgcm_version", "MITgcm_mnc_ver", "MITgcm_URL", "diag_levels", "hFacC", "HFacC",
                      "XC+YC+Z", "i_g", "j_g"},
            .gridFiles = {"grid.nc", "grid.t*.nc", "grid.glob.nc", "grid*.nc"},
            .gridMarks = {"hFacC"},
            .placeAxes = placeMitgcmAxes,
            .describeGrid = describeMitgcm};
}

} // namespace halocline
