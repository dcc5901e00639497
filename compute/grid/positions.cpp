#include "compute/grid/positions.h"

#include "compute/grid/facts.h"

#include <algorithm>
#include <set>

namespace halocline {

Metric angleKindOf(const std::string& name, const Attributes& attributes)
{
    const std::string lower = lowerCase(name.substr(name.rfind('/') + 1));
    const std::string units = lowerCase(attributes.text("units"));
    const bool mayBeAngle = units.empty() || units.starts_with("deg") || units.starts_with("rad");
    const auto isKind
        = [&](const char* standardName, const std::string& point, const Names& names, const Names& starts) {
              const bool isNamedSo
                  = contains(names, lower)
                    || std::ranges::any_of(starts, [&](const std::string& start) { return lower.starts_with(start); });
              const bool hasUnits = units.starts_with("degree")
                                    && (units.ends_with(point) || units.ends_with(std::string("_") + point[0]));
              return hasUnits || (mayBeAngle && (isNamedSo || attributes.text("standard_name") == standardName));
          };
    if (isKind("latitude", "north",
               {"lat", "latitude", "latc", "latcell", "gphit", "gphiu", "gphiv", "gphif", "lat_rho"},
               {"nav_lat", "geolat", "φ_"}))
        return Metric::Latitude;
    if (isKind("longitude", "east",
               {"lon", "longitude", "lonc", "loncell", "glamt", "glamu", "glamv", "glamf", "lon_rho"},
               {"nav_lon", "geolon", "λ_"}))
        return Metric::Longitude;
    return Metric::Linear;
}

bool Positions::isLattice() const
{
    const std::size_t rank = dims().size();
    const auto isAxis = [&](std::size_t dim) { return dims()[dim].role == Role::X || dims()[dim].role == Role::Y; };
    return rank >= 2 && isAxis(rank - 1) && isAxis(rank - 2);
}

std::vector<Positions> positionsIn(const Dataset& dataset)
{
    std::set<std::string> corners;
    for (const Variable& variable : dataset.variables)
        corners.insert(variable.attributes.text("bounds"));
    std::vector<const Variable*> longitudes;
    std::vector<const Variable*> latitudes;
    for (const Variable& variable : dataset.variables) {
        const Metric kind = angleKindOf(variable.name, variable.attributes);
        if (kind != Metric::Linear && !corners.contains(variable.name) && realField(dataset, variable.name)
            && !variable.columnMajor && !variable.dims.empty() && variable.dims.back().isHorizontal())
            (kind == Metric::Longitude ? longitudes : latitudes).push_back(&variable);
    }
    // Where several pairs share their axes, files list longitudes and latitudes in the same order.
    std::vector<Positions> pairs;
    for (const Variable* latitude : latitudes) {
        const auto partner = std::ranges::find_if(longitudes, [&](const Variable* longitude) {
            return longitude->shape() == latitude->shape() && lieAlike(longitude->dims, latitude->dims);
        });
        if (partner == longitudes.end())
            continue;
        pairs.push_back({**partner, *latitude});
        longitudes.erase(partner);
    }
    return pairs;
}

double degreesPerUnit(const Variable& angles)
{
    // MPAS writes radians, and its older files no units.
    const bool inRadians
        = lowerCase(angles.units).starts_with("rad") || (angles.units.empty() && angles.name.ends_with("Cell"));
    return inRadians ? 1 / radiansPerDegree : 1;
}

Values degreesOf(const Variable& angles, const std::optional<Box>& box)
{
    Values values = box ? angles.source->readDoubles(*box) : angles.values();
    for (const double scale = degreesPerUnit(angles); double& value : values)
        value *= scale;
    return values;
}

Box stripOf(const Positions& positions, Role role, Index begin, Index count)
{
    Box box;
    for (const Dimension& dim : positions.dims()) {
        if (dim.role == role)
            box.push_back({std::max<Index>(begin, 0), std::min(begin + count, dim.size)});
        else
            box.push_back({0, dim.isHorizontal() ? dim.size : 1});
    }
    return box;
}

} // namespace halocline
