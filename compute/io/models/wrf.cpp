#include "compute/io/models/models.h"

#include "compute/field/dates.h"
#include "compute/grid/facts.h"

#include <algorithm>

namespace halocline {
namespace {

/// XTIME counts minutes from a start that older files give only in an attribute.
void readWrfTimes(const LabelledFile& file, Dimension& time)
{
    const LabelledArray* minutes = file.find("XTIME");
    if (!minutes || minutes->source->shape() != Shape{time.size})
        return;
    time.nodes = minutes->values();
    time.ordered = std::ranges::is_sorted(time.nodes, std::less_equal{});
    time.units = minutes->attributes.text(minutes->attributes.text("units").empty() ? "description" : "units");
    time.calendar = Calendar::Standard;
    std::string start = file.attributes.text("SIMULATION_START_DATE");
    std::ranges::replace(start, '_', ' ');
    if (!TimeUnits::parse(time.units, time.calendar) && Moment::parse(start))
        time.units = "minutes since " + start;
}

/// A patch is the part of the domain that one process wrote.
void readWrfSpacing(const Attributes& attributes, Dimension& dim)
{
    const bool isX = dim.role == Role::X;
    if (const char* step = isX ? "DX" : "DY"; attributes.contains(step)) {
        dim.spacing = attributes.number(step, 1);
        dim.units = "m";
    }
    const double start = attributes.number(isX ? "WEST-EAST_PATCH_START_UNSTAG" : "SOUTH-NORTH_PATCH_START_UNSTAG", 0);
    if (start >= 1 && start < 1e9)
        dim.tileStart = static_cast<Index>(start) - 1;
}

void placeWrfAxes(const LabelledFile& file, Dataset& dataset)
{
    dataset.notes.emplace_back(
        "z is the model level, and --levels height gives true heights. T is the potential temperature less 300 K.");
    markBounded(dataset, "WRF");
    std::optional<Dimension> times;
    forEachDimension(dataset, [&](Dimension& dim) {
        dim.caption = dim.role == Role::Z ? "model level" : "";
        if (dim.role == Role::Time && (!times || times->size != dim.size))
            readWrfTimes(file, times.emplace(dim));
        if (dim.role == Role::Time)
            dim = *times;
        else if (dim.role <= Role::Y)
            readWrfSpacing(file.attributes, dim);
    });
    for (Variable& variable : dataset.variables)
        variable.auxiliary = variable.auxiliary || variable.name.starts_with("MAPFAC");
}

/// From the first level to the last, in the first column. It is 0 where the file cannot tell.
double riseOf(const Variable* field)
{
    if (!field || !field->spans(Role::Z))
        return 0;
    Box column = wholeBox(field->source->shape());
    for (std::size_t dim = 0; dim < field->dims.size(); ++dim)
        if (field->dims[dim].role != Role::Z)
            column[field->storageAxis(dim)].end = 1;
    const Values values = field->source->readDoubles(column);
    return values.back() - values.front();
}

/// The levels have no coordinates, but pressure must fall where the geopotential rises.
void warnOfReversedLevels(Dataset& dataset)
{
    if (riseOf(realField(dataset, "PB")) * riseOf(realField(dataset, "PHB")) > 0)
        dataset.warnings.emplace_back("PB and PHB show that bottom_top and bottom_top_stag run in opposite directions, "
                                      "so heights and fluxes are wrong. Reverse both, or neither.");
}

void describeWrf(Dataset& dataset)
{
    warnOfReversedLevels(dataset);
    dataset.quantities = "theta [K] = T + 300  # Potential temperature\n"
                         "pressure [Pa] = P + PB  # Pressure\n"
                         "temperature [K] = theta*((P + PB)/1e5)^(2/7)  # Temperature\n"
                         "_T = `the temperature of seawater`\n";
    dataset.mainQuantity = "temperature";
    constexpr double latitudeLongitude = 6;
    // Only on that projection does the scale differ between x and y.
    const bool isConformal = dataset.attributes.number("MAP_PROJ", 0) != latitudeLongitude;
    for (const auto& [what, axis] : {std::pair{GridQuantity::Dx, "X"}, {GridQuantity::Dy, "Y"}}) {
        const double step = dataset.attributes.number(std::string("D") + axis, gap);
        for (const char* point : {"M", "U", "V"}) {
            const std::string factor = fmt::format("MAPFAC_{}{}", point, isConformal ? "" : axis);
            if (realField(dataset, factor) && step > 0)
                dataset.facts.push_back({what, Provenance::Stated, fmt::format("{}/{}", step, factor), "1/" + factor});
        }
    }
    if (!knows(dataset, GridQuantity::Dx) && !dataset.find("XLAT") && dataset.attributes.number("MAP_PROJ", 0) > 0)
        for (const GridQuantity what : {GridQuantity::Dx, GridQuantity::Dy, GridQuantity::Area})
            assume(dataset, what,
                   "The file lacks MAPFAC_M, so lengths and areas are those on the map. Give a file that has it with "
                   "--grid.");
    if (realField(dataset, "PH") && realField(dataset, "PHB"))
        dataset.facts.push_back({GridQuantity::Height, Provenance::Derived, "(PH + PHB)/9.81", "PH and PHB"});
    assume(dataset, GridQuantity::Dz,
           "The heights of the levels need PH and PHB, so the levels are taken to be equally "
           "thick. Give a file that has those too.");
}

} // namespace

ModelEntry wrfModel()
{
    return {.name = "WRF",
            .marks = {"west_east", "west_east_stag"},
            .placeAxes = placeWrfAxes,
            .describeGrid = describeWrf};
}

} // namespace halocline
