#include "compute/io/models/models.h"

#include "compute/formula/tokens.h"

#include <algorithm>

namespace halocline {
namespace {

bool spans(const Variable& variable, Role role)
{
    return std::ranges::count(variable.dims, role, &Dimension::role) > 0;
}

bool hasDimension(const Dataset& dataset, std::string_view name)
{
    return std::ranges::any_of(
        dataset.variables, [&](const Variable& v) { return std::ranges::count(v.dims, name, &Dimension::name) > 0; });
}

void markBounded(Variable& variable, const char* model)
{
    for (Dimension& dim : variable.dims) {
        if (dim.isSpatial()) {
            dim.topology = Topology::Bounded;
            dim.why.topology = fmt::format("{} output is taken as a limited area", model);
        }
    }
}

/// The CF way to name the areas of a curvilinear grid: cell_measures = "area: areacello".
void applyCellMeasures(const LabelledFile& file, Dataset& dataset)
{
    std::map<std::string, std::string> measures;
    for (const LabelledArray& array : file.arrays)
        measures.try_emplace(array.path, array.attributes.text("cell_measures"));
    for (Variable& variable : dataset.variables) {
        Names words = split(measures[variable.path], ": ");
        std::erase(words, "");
        const auto area = std::ranges::find(words, "area");
        const bool hasOwnAreas = std::ranges::count(variable.dims, Metric::Latitude, &Dimension::metric) > 0;
        if (area == words.end() || area + 1 == words.end() || hasOwnAreas)
            continue;
        if (dataset.find(area[1]))
            variable.weights.push_back({quotedName(area[1]), {Role::X, Role::Y}});
        else
            dataset.warnings.push_back(
                fmt::format("The cell areas of {} are in {}, which is not in this file, so its means are unweighted.",
                            variable.name, area[1]));
    }
}

} // namespace

void applyRoms(const LabelledFile&, Dataset& dataset)
{
    if (!hasDimension(dataset, "xi_rho") && !hasDimension(dataset, "xi_u"))
        return;
    dataset.format += ", ROMS";
    const bool hasAreas = dataset.find("pm") && dataset.find("pn");
    dataset.notes.emplace_back("z is the terrain-following model level, not a depth.");
    if (!hasAreas)
        dataset.warnings.emplace_back("The file lacks pm and pn, so horizontal means are unweighted.");
    for (Variable& variable : dataset.variables) {
        markBounded(variable, "ROMS");
        for (Dimension& dim : variable.dims) {
            // u[i] lies between rho points i and i + 1.
            dim.first = dim.location == Location::Face && dim.role != Role::Z ? 1 : dim.first;
            dim.caption = dim.role == Role::Z ? "model level s" : "";
        }
        variable.auxiliary = variable.auxiliary || !spans(variable, Role::Time);
        if (variable.name.starts_with("mask_") || variable.name == "pm" || variable.name == "pn"
            || !spans(variable, Role::X) || !spans(variable, Role::Y))
            continue;
        const std::string code = variable.locationCode().substr(0, 2);
        const std::string own = code == "fc"   ? "mask_u"
                                : code == "cf" ? "mask_v"
                                : code == "ff" ? "mask_psi"
                                               : "mask_rho";
        if (dataset.find(own) || dataset.find("mask_rho"))
            variable.landMask = (dataset.find(own) ? own : "mask_rho") + " > 0.5";
        if (hasAreas)
            variable.weights = {{"1/pm", {Role::X}}, {"1/pn", {Role::Y}}};
    }
}

void applyWrf(const LabelledFile& file, Dataset& dataset)
{
    if (!hasDimension(dataset, "west_east") && !hasDimension(dataset, "west_east_stag"))
        return;
    dataset.format += ", WRF";
    dataset.notes.emplace_back("z is the model level, not a height. T is the potential temperature less 300 K.");
    const LabelledArray* minutes = file.find("XTIME");
    const std::vector<double> times = minutes ? minutes->values() : std::vector<double>();
    for (Variable& variable : dataset.variables) {
        markBounded(variable, "WRF");
        for (Dimension& dim : variable.dims) {
            dim.caption = dim.role == Role::Z ? "model level" : "";
            if (dim.role == Role::Time && std::ssize(times) == dim.size) {
                dim.nodes = times;
                dim.units
                    = minutes->attributes.text(minutes->attributes.text("units").empty() ? "description" : "units");
            } else if (const char* step = dim.role == Role::X ? "DX" : "DY";
                       dim.isSpatial() && dim.role != Role::Z && file.attributes.contains(step)) {
                dim.spacing = file.attributes.number(step, 1);
                dim.units = "m";
            }
        }
        variable.auxiliary = variable.auxiliary || variable.name.starts_with("MAPFAC");
        const std::string code = variable.locationCode().substr(0, 2);
        const std::string factor = code == "fc" ? "MAPFAC_U" : code == "cf" ? "MAPFAC_V" : "MAPFAC_M";
        if (dataset.find(factor) && spans(variable, Role::X) && spans(variable, Role::Y))
            variable.weights = {{"1/" + factor, {Role::X}}, {"1/" + factor, {Role::Y}}};
    }
}

void applyModelConventions(const LabelledFile& file, Dataset& dataset)
{
    for (const auto apply : {applyCellMeasures, applyOceananigans, applyRoms, applyWrf})
        apply(file, dataset);
}

} // namespace halocline
