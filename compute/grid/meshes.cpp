#include "compute/grid/conventions.h"

#include "compute/field/units.h"
#include "compute/grid/facts.h"
#include "compute/grid/mesh.h"
#include "compute/grid/positions.h"
#include "compute/grid/projection.h"
#include "compute/grid/spherical_cells.h"

#include <algorithm>

namespace halocline {
namespace {

Values faceAreas(const Mesh& mesh, double radius)
{
    const Shape nodes = mesh.corners();
    const auto atCorners = [&](const Variable& coordinate) {
        const Values values = degreesOf(coordinate);
        Values picked(nodes.size());
        std::ranges::transform(nodes, picked.begin(), [&](Index node) { return node < 0 ? gap : values[node]; });
        return picked;
    };
    const auto measure = mesh.isOnSphere() ? polygonAreas : planePolygonAreas;
    Values areas = measure(atCorners(mesh.x), atCorners(mesh.y), mesh.cornerCount());
    const double length = mesh.isOnSphere() ? radius : Units(mesh.x.units).inMetres().value_or(1);
    std::ranges::transform(areas, areas.begin(), [&](double area) { return area * length * length; });
    return areas;
}

/// Each face is shared equally among its corners.
Values nodeAreas(const Mesh& mesh, double radius)
{
    const Shape nodes = mesh.corners();
    Values areas(mesh.x.dims[0].size);
    auto next = nodes.begin();
    for (const double area : faceAreas(mesh, radius)) {
        const std::span own(next, mesh.cornerCount());
        const auto count = static_cast<double>(mesh.cornerCount() - std::ranges::count(own, -1));
        for (const Index node : own)
            if (node >= 0 && !std::isnan(area))
                areas[node] += area / count;
        next += mesh.cornerCount();
    }
    return areas;
}

} // namespace

void describeMeshes(Dataset& dataset)
{
    const double radius = statedRadius(dataset).value_or(earthRadius);
    for (const Mesh& mesh : meshesIn(dataset)) {
        const std::string faces = addLazyInternal(dataset, {mesh.cornersOfFaces.dims[mesh.faceDim]},
                                                  [mesh, radius] { return faceAreas(mesh, radius); });
        const std::string nodes
            = addLazyInternal(dataset, mesh.x.dims, [mesh, radius] { return nodeAreas(mesh, radius); });
        for (const std::string& areas : {faces, nodes})
            dataset.facts.push_back(
                {GridQuantity::Area, Provenance::Derived, areas, fmt::format("cell area (from {})", mesh.name)});
    }
}

} // namespace halocline
