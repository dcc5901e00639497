#include "compute/io/models/models.h"

#include "compute/formula/tokens.h"
#include "compute/grid/facts.h"
#include "compute/grid/level_formulas.h"
#include "compute/grid/masks.h"

#include <algorithm>

namespace halocline {
namespace {

/// In a file of one instant or of a mean, where no time axis tells the fields from the grid.
bool looksLikeAField(const Variable& variable)
{
    return (variable.axis(Role::Z) && variable.dims.size() > 1) || contains({"zeta", "ubar", "vbar"}, variable.name);
}

void placeRomsAxes(const LabelledFile&, Dataset& dataset)
{
    dataset.notes.emplace_back("z is the terrain-following model level, and --levels depth gives true depths.");
    markBounded(dataset, "ROMS");
    const bool hasTime = std::ranges::count(dataset.axes(), Role::Time, &Dimension::role) > 0;
    for (Variable& variable : dataset.variables) {
        for (Dimension& dim : variable.dims) {
            // u[i] lies between rho points i and i + 1.
            dim.first = dim.location == Location::Face && dim.role != Role::Z ? 1 : dim.first;
            dim.caption = dim.role == Role::Z ? "model level s" : "";
        }
        const bool isField = hasTime ? variable.axis(Role::Time) != nullptr : looksLikeAField(variable);
        variable.auxiliary = variable.auxiliary || !isField || variable.name.starts_with("wetdry_mask_");
    }
}

/// The mask of the field's own points if there is one, and else that of the centres.
std::string romsMask(const Dataset& dataset, const Variable& field, const std::string& stem)
{
    std::vector<Mask> masks;
    for (const char* point : {"rho", "u", "v", "psi"})
        // Between a wet and a dry cell, the mask of wetting is 1 or -1 by the direction that may flow.
        if (const Variable* mask = realField(dataset, stem + point))
            masks.push_back({fmt::format("abs({}) > 0.5", mask->name), mask->dims});
    const Mask* best = bestMask(masks, field);
    return best ? best->formula : "";
}

void maskRomsLand(Dataset& dataset)
{
    for (Variable& field : dataset.variables) {
        if (field.name.find("mask_") != std::string::npos || field.name == "pm" || field.name == "pn")
            continue;
        Names masks{romsMask(dataset, field, "mask_"), romsMask(dataset, field, "wetdry_mask_")};
        std::erase(masks, "");
        field.landMask = join(masks, " and ");
        // A file that has its grid and no mask is of a run with no land.
        if (masks.empty() && !dataset.find("pm"))
            field.facts.push_back(
                {GridQuantity::Land, Provenance::Assumed, "",
                 "The file lacks mask_rho, so any land counts as water. Give the grid file with --grid."});
    }
}

/// Faces with no coordinates follow the centres.
bool runsDownward(const Dataset& dataset, const Dimension& levels)
{
    const Dimension known = levels.hasCoordinates() ? levels : dimensionNamed(dataset, "s_rho").value_or(levels);
    return known.hasCoordinates() && known.nodes.front() > known.nodes.back();
}

/// ROMS keeps these in variables, and CROCO in attributes.
std::optional<std::string> levelValues(Dataset& dataset, const Dimension& levels, const Names& names)
{
    for (const std::string& name : names) {
        const Variable* field = realField(dataset, name);
        Values values
            = field && product(field->shape()) == levels.size ? field->values() : dataset.attributes.numbers(name);
        // An attribute stays as it was when the levels are sorted from the top down.
        if (!field && runsDownward(dataset, levels))
            std::ranges::sort(values, std::greater());
        if (std::ssize(values) == levels.size
            && std::ranges::none_of(values, [](double value) { return std::isnan(value); }))
            return addInternal(dataset, levels, std::move(values));
    }
    return std::nullopt;
}

/// Versions from before the second transform name none.
bool usesSecondTransform(const Dataset& dataset)
{
    if (const auto number = numberIn(dataset, "Vtransform"))
        return *number == 2;
    const auto levels = dataset.axisAttributes.find("s_rho");
    return dataset.attributes.text("VertCoordType") == "NEW"
           || (levels != dataset.axisAttributes.end() && levels->second.text("standard_name").ends_with("_g2"));
}

/// The faces need no field to lie on them.
std::optional<Dimension> romsLevels(const Dataset& dataset, Location location)
{
    const auto centres = dimensionNamed(dataset, "s_rho");
    auto own = location == Location::Centre ? centres : dimensionNamed(dataset, "s_w");
    if (own || !centres)
        return own;
    return Dimension{.name = "s_w", .role = Role::Z, .location = Location::Face, .size = centres->size + 1};
}

void addRomsHeights(Dataset& dataset, Location location)
{
    const bool onFaces = location == Location::Face;
    const auto levels = romsLevels(dataset, location);
    const auto critical = numberIn(dataset, "hc");
    if (!levels || !critical || !realField(dataset, "h"))
        return;
    const auto stretching = levelValues(dataset, *levels, onFaces ? Names{"Cs_w"} : Names{"Cs_r", "Cs_rho"});
    auto s = levelValues(dataset, *levels, onFaces ? Names{"sc_w"} : Names{"sc_r"});
    if (!s && levels->hasCoordinates() && std::ranges::min(levels->nodes) < 0)
        s = addInternal(dataset, *levels, levels->nodes);
    if (!s || !stretching)
        return;
    const bool hasSurface = realField(dataset, "zeta") != nullptr;
    const auto formula
        = LevelFormula::named(usesSecondTransform(dataset) ? "ocean_s_coordinate_g2" : "ocean_s_coordinate_g1");
    const std::map<std::string, std::string> terms{{"s", *s},
                                                   {"c", *stretching},
                                                   {"depth", "h"},
                                                   {"depth_c", fmt::format("{}", *critical)},
                                                   {"eta", hasSurface ? "zeta" : "0"}};
    dataset.facts.push_back({GridQuantity::Height, hasSurface ? Provenance::Derived : Provenance::Assumed,
                             formula.value().with(terms),
                             hasSurface ? "h, zeta and the s levels"
                                        : "The file lacks zeta, so heights take the free surface to be at 0."});
}

void describeRoms(Dataset& dataset)
{
    if (realField(dataset, "pm") && realField(dataset, "pn")) {
        dataset.facts.push_back({GridQuantity::Dx, Provenance::Stated, "1/pm", "1/pm"});
        dataset.facts.push_back({GridQuantity::Dy, Provenance::Stated, "1/pn", "1/pn"});
    }
    maskRomsLand(dataset);
    addRomsHeights(dataset, Location::Centre);
    addRomsHeights(dataset, Location::Face);
    assume(dataset, GridQuantity::Dz,
           "The heights of the s levels need h, hc and Cs_r, so the levels are taken to be "
           "equally thick. Give a file that has those with --grid.");
}

} // namespace

ModelEntry romsModel()
{
    return {.name = "ROMS",
            .marks = {"xi_rho", "xi_u"},
            .gridFiles = {"croco_grd.nc", "roms_grd.nc", "ocean_grd.nc", "*_grd.nc"},
            .gridMarks = {"pm", "pn", "h"},
            .placeAxes = placeRomsAxes,
            .describeGrid = describeRoms};
}

} // namespace halocline
