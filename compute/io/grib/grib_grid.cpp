#include "compute/io/grib/grib_grid.h"

#include "compute/core/error.h"
#include "compute/core/modules.h"
#include "compute/formula/cell_sizes.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

double numberOf(const GribMessage& message, const std::string& key, double fallback = 0)
{
    return message.numbers.contains(key) ? message.numbers.at(key) : fallback;
}

Values every(const Values& values, Index stride, Index count)
{
    Values picked;
    for (Index i = 0; i < count; ++i)
        picked.push_back(values[i * stride]);
    return picked;
}

/// The cells of a row share its band equally. Bands end midway between rows, or at the pole.
Values reducedAreas(const GribGrid& grid, double radius)
{
    Dimension rows{.metric = Metric::Latitude};
    Shape counts;
    for (const double latitude : grid.latitudes) {
        if (rows.nodes.empty() || latitude != rows.nodes.back()) {
            rows.nodes.push_back(latitude);
            counts.push_back(0);
        }
        ++counts.back();
    }
    rows.size = std::ssize(rows.nodes);
    const Values edges = rows.interior().edges;
    Values areas;
    for (Index row = 0; row < rows.size && !edges.empty(); ++row) {
        const std::size_t first = areas.size();
        const double step = counts[row] > 1
                                ? std::abs(std::remainder(grid.longitudes[first + 1] - grid.longitudes[first], 360))
                                : 360;
        areas.insert(areas.end(), counts[row],
                     radius * radius * step * radiansPerDegree * bandArea(edges[row], edges[row + 1]));
    }
    return areas;
}

void addAngles(LabelledFile& file, GribPlane& plane, GribGrid grid, const std::string& suffix)
{
    for (const auto& [name, values, units] :
         {std::tuple{"latitude", &grid.latitudes, "degrees_north"}, {"longitude", &grid.longitudes, "degrees_east"}}) {
        file.arrays.push_back({name + suffix, plane.dimensions, {}, {}, memorySource(std::move(*values), plane.shape)});
        file.arrays.back().attributes["units"].text = units;
        plane.attributes["coordinates"].text += fmt::format(" {}{}", name, suffix);
    }
}

void addCells(LabelledFile& file, GribPlane& plane, const GribMessage& message, const GribGrid& grid,
              const std::string& suffix)
{
    plane.dimensions = {"values" + suffix};
    plane.attributes["mesh"].text = "values";
    plane.attributes["location"].text = "values";
    if (grid.latitudes.empty())
        return;
    const double radius = numberOf(message, "radius", earthRadius);
    const bool isHealpix = message.texts.at("gridType") == "healpix";
    Values areas = isHealpix ? Values(plane.shape[0],
                                      4 * std::numbers::pi * radius * radius / static_cast<double>(plane.shape[0]))
                   : message.texts.at("gridType").starts_with("reduced_") && !grid.rowLengths.empty()
                       ? reducedAreas(grid, radius)
                       : Values();
    if (std::ssize(areas) == plane.shape[0]) {
        addVector(file, "cell_area" + suffix, std::move(areas), {{"units", "m2"}}, plane.dimensions[0]);
        plane.attributes["cell_measures"].text = "area: cell_area" + suffix;
        plane.attributes["coordinates"].text = "cell_area" + suffix;
    }
    addAngles(file, plane, grid, suffix);
}

} // namespace

void addVector(LabelledFile& file, const std::string& name, Values values,
               const std::map<std::string, std::string>& attributes, const std::string& dimension)
{
    const Shape shape{std::ssize(values)};
    LabelledArray& array = file.arrays.emplace_back(name, Names{dimension.empty() ? name : dimension});
    array.source = memorySource(std::move(values), shape);
    for (const auto& [key, text] : attributes)
        array.attributes[key].text = text;
}

GribPlane addGribPlane(LabelledFile& file, const std::string& path, const GribMessage& message,
                       const std::string& suffix)
{
    constexpr double mostPoints = 1 << 28;
    const double points = numberOf(message, "numberOfPoints");
    if (!(points >= 1 && points <= mostPoints))
        throw Error("A GRIB message has {} points; the limit is {}.", points, mostPoints);
    GribGrid grid;
    HALOCLINE_FROM_MODULE("grib", haloclineReadGribGrid)(path, message, grid);
    GribPlane plane{.shape = {static_cast<Index>(points)}};
    if (std::ssize(grid.latitudes) != plane.shape[0] || grid.longitudes.size() != grid.latitudes.size())
        grid.latitudes = grid.longitudes = {};
    if (const double radius = numberOf(message, "radius"); radius > 0)
        file.attributes["sphere_radius"].numbers = {radius};
    if (numberOf(message, "Ni") * numberOf(message, "Nj") != points) {
        addCells(file, plane, message, grid, suffix);
        return plane;
    }
    plane.shape = {static_cast<Index>(numberOf(message, "Nj")), static_cast<Index>(numberOf(message, "Ni"))};
    const bool isRegular = message.texts.at("gridType").starts_with("regular_") && !grid.latitudes.empty();
    plane.dimensions = {(isRegular ? "latitude" : "y") + suffix, (isRegular ? "longitude" : "x") + suffix};
    const bool columnsFirst = numberOf(message, "jPointsAreConsecutive") != 0;
    if (columnsFirst) {
        std::ranges::reverse(plane.shape);
        std::ranges::reverse(plane.dimensions);
    }
    plane.alternatesRows = numberOf(message, "alternativeRowScanning") != 0;
    if (isRegular) {
        const Index rows = plane.shape[columnsFirst ? 1 : 0];
        const Index columns = plane.shape[columnsFirst ? 0 : 1];
        addVector(file, "latitude" + suffix, every(grid.latitudes, columnsFirst ? 1 : columns, rows),
                  {{"units", "degrees_north"}});
        addVector(file, "longitude" + suffix, every(grid.longitudes, columnsFirst ? rows : 1, columns),
                  {{"units", "degrees_east"}});
    } else if (!grid.latitudes.empty()) {
        addAngles(file, plane, std::move(grid), suffix);
    } else {
        plane.attributes["cell_measures"].text = "area: cell_area";
    }
    return plane;
}

} // namespace halocline
