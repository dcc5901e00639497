#include "compute/grid/projection.h"

#include "compute/core/error.h"
#include "compute/core/modules.h"
#include "compute/field/derived.h"
#include "compute/field/units.h"
#include "compute/grid/facts.h"
#include "compute/io/arrays/sources.h"
#include "compute/modules/proj.h"

#include <algorithm>

namespace halocline {
namespace {

/// Turns the coordinates of the axes into longitudes and latitudes.
using Unmapping = std::function<void(Values& x, Values& y)>;

/// CF's projections by PROJ's names.
const std::map<std::string, std::string> projections{{"albers_conical_equal_area", "aea"},
                                                     {"azimuthal_equidistant", "aeqd"},
                                                     {"lambert_azimuthal_equal_area", "laea"},
                                                     {"lambert_conformal_conic", "lcc"},
                                                     {"lambert_cylindrical_equal_area", "cea"},
                                                     {"mercator", "merc"},
                                                     {"orthographic", "ortho"},
                                                     {"polar_stereographic", "stere"},
                                                     {"sinusoidal", "sinu"},
                                                     {"stereographic", "stere"},
                                                     {"transverse_mercator", "tmerc"}};

const std::map<std::string, std::string> projectionParameters{
    {"latitude_of_projection_origin", "lat_0"},   {"longitude_of_projection_origin", "lon_0"},
    {"longitude_of_central_meridian", "lon_0"},   {"straight_vertical_longitude_from_pole", "lon_0"},
    {"scale_factor_at_projection_origin", "k_0"}, {"scale_factor_at_central_meridian", "k_0"}};

std::string figureOfEarth(const Attributes& mapping)
{
    const double major = mapping.number("semi_major_axis", mapping.number("earth_radius", earthRadius));
    const double inverseFlattening = mapping.number("inverse_flattening", 0);
    const double minor
        = inverseFlattening > 0 ? major * (1 - 1 / inverseFlattening) : mapping.number("semi_minor_axis", major);
    return fmt::format(" +a={} +b={}", major, minor);
}

/// Made of numbers alone, so no text of the file reaches PROJ.
std::string projDefinition(const std::string& projection, const Attributes& mapping)
{
    std::string definition = "+proj=" + projection + figureOfEarth(mapping);
    for (const auto& [attribute, parameter] : projectionParameters)
        if (const Values value = mapping.numbers(attribute); !value.empty())
            definition += fmt::format(" +{}={}", parameter, value[0]);
    const Values parallels = mapping.numbers("standard_parallel");
    if (!parallels.empty() && (projection == "aea" || projection == "lcc"))
        definition += fmt::format(" +lat_1={} +lat_2={}", parallels.front(), parallels.back());
    else if (!parallels.empty())
        definition += fmt::format(" +lat_ts={}", parallels[0]);
    return definition;
}

Unmapping unrotation(const Attributes& mapping)
{
    const double tilt = (90 - mapping.number("grid_north_pole_latitude", 90)) * radiansPerDegree;
    const double turn = mapping.number("grid_north_pole_longitude", 180) + 180;
    const double spin = mapping.number("north_pole_grid_longitude", 0);
    return [=](Values& x, Values& y) {
        for (std::size_t i = 0; i < x.size(); ++i) {
            const double longitude = (x[i] - spin) * radiansPerDegree;
            const double latitude = y[i] * radiansPerDegree;
            const double forward = std::cos(latitude) * std::cos(longitude);
            const double outward = forward * std::cos(tilt) - std::sin(latitude) * std::sin(tilt);
            const double upward = forward * std::sin(tilt) + std::sin(latitude) * std::cos(tilt);
            const double eastward = std::cos(latitude) * std::sin(longitude);
            x[i] = std::remainder(turn + std::atan2(eastward, outward) / radiansPerDegree, 360);
            y[i] = std::atan2(upward, std::hypot(eastward, outward)) / radiansPerDegree;
        }
    };
}

Unmapping unprojection(const Attributes& mapping, const std::string& projection, double metresPerUnit)
{
    return [=, definition = projDefinition(projection, mapping), east = mapping.number("false_easting", 0),
            north = mapping.number("false_northing", 0)](Values& x, Values& y) {
        std::ranges::transform(x, x.begin(), [&](double value) { return (value - east) * metresPerUnit; });
        std::ranges::transform(y, y.begin(), [&](double value) { return (value - north) * metresPerUnit; });
        if (!HALOCLINE_FROM_MODULE("proj", haloclineUnproject)(definition, x, y))
            throw Error("The parameters of its map projection are not valid.");
    };
}

Variable unmappedAngles(const Unmapping& unmap, const Dimension& x, const Dimension& y, Metric kind)
{
    const auto compute = [=](const Box& box, std::byte* out) {
        Values across;
        Values along;
        for (Index row = box[0].begin; row < box[0].end; ++row) {
            across.insert(across.end(), x.nodes.begin() + box[1].begin, x.nodes.begin() + box[1].end);
            along.insert(along.end(), box[1].size(), y.nodes[row]);
        }
        unmap(across, along);
        std::ranges::copy(kind == Metric::Longitude ? across : along, reinterpret_cast<double*>(out));
    };
    return {.name = "the grid mapping",
            .dims = {y, x},
            .source = computedSource(Scalar::Float64, {y.size, x.size}, {1, 1}, compute)};
}

} // namespace

const Attributes* gridMappingOf(const Dataset& dataset)
{
    for (const Variable& field : dataset.variables) {
        const Names words = field.attributes.words("grid_mapping");
        if (!words.empty() && dataset.scalars.contains(words[0]))
            return &dataset.scalars.at(words[0]).attributes;
        if (const Variable* holder = words.empty() ? nullptr : dataset.find(words[0]))
            return &holder->attributes;
    }
    return nullptr;
}

std::optional<double> statedRadius(const Dataset& dataset)
{
    double radius = 0;
    for (const auto& [name, attribute] : dataset.attributes)
        if (name == "sphere_radius" || name.ends_with("underlying_grid_reconstruction_kwargs/radius"))
            radius = dataset.attributes.number(name, 0);
    if (const Attributes* mapping = gridMappingOf(dataset)) {
        const double major = mapping->number("semi_major_axis", 0);
        const bool isSphere
            = mapping->number("inverse_flattening", 0) == 0 && mapping->number("semi_minor_axis", major) == major;
        radius = mapping->number("earth_radius", isSphere && major > 0 ? major : radius);
        // Some writers give the Earth's radius in kilometres.
        radius *= std::abs(radius * 1000 / earthRadius - 1) < 0.01 ? 1000 : 1;
    }
    return radius > 0 && std::isfinite(radius) ? std::optional(radius) : std::nullopt;
}

std::optional<Positions> mappedPositions(const Attributes& mapping, const Dimension& x, const Dimension& y)
{
    const std::string name = mapping.text("grid_mapping_name");
    const auto metres = Units(x.units).inMetres();
    Unmapping unmap;
    if (name == "rotated_latitude_longitude")
        unmap = unrotation(mapping);
    else if (projections.contains(name) && metres && metres == Units(y.units).inMetres())
        unmap = unprojection(mapping, projections.at(name), *metres);
    if (!unmap || !x.hasCoordinates() || !y.hasCoordinates())
        return std::nullopt;
    return Positions{unmappedAngles(unmap, x, y, Metric::Longitude), unmappedAngles(unmap, x, y, Metric::Latitude)};
}

} // namespace halocline
