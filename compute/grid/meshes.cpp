#include "compute/grid/conventions.h"

#include "compute/field/units.h"
#include "compute/grid/facts.h"
#include "compute/grid/positions.h"
#include "compute/grid/projection.h"
#include "compute/grid/spherical_cells.h"

#include <algorithm>

namespace halocline {
namespace {

struct Mesh {
    Variable cornersOfFaces;
    Variable x, y; ///< Of the nodes.
    std::size_t faceDim = 0; ///< Of `cornersOfFaces`.
    double firstNumber = 0;
    double radius = earthRadius;

    [[nodiscard]] Index cornerCount() const { return cornersOfFaces.dims[1 - faceDim].size; }

    /// The node at each corner of each face, or -1.
    [[nodiscard]] Shape corners() const
    {
        const Values stored = cornersOfFaces.values();
        const Index faces = cornersOfFaces.dims[faceDim].size;
        Shape nodes(stored.size());
        for (Index i = 0; i < std::ssize(nodes); ++i) {
            const double node = stored[faceDim == 0 ? i : i % cornerCount() * faces + i / cornerCount()] - firstNumber;
            nodes[i] = node >= 0 && node < static_cast<double>(x.dims[0].size) ? static_cast<Index>(node) : -1;
        }
        return nodes;
    }

    [[nodiscard]] Values faceAreas() const
    {
        const bool onSphere = angleKindOf(x.name, x.attributes) == Metric::Longitude;
        const Shape nodes = corners();
        const auto atCorners = [&](const Variable& coordinate) {
            const Values values = degreesOf(coordinate);
            Values picked(nodes.size());
            std::ranges::transform(nodes, picked.begin(), [&](Index node) { return node < 0 ? gap : values[node]; });
            return picked;
        };
        Values areas = (onSphere ? polygonAreas : planePolygonAreas)(atCorners(x), atCorners(y), cornerCount());
        const double length = onSphere ? radius : Units(x.units).inMetres().value_or(1);
        std::ranges::transform(areas, areas.begin(), [&](double area) { return area * length * length; });
        return areas;
    }

    /// Each face is shared equally among its corners.
    [[nodiscard]] Values nodeAreas() const
    {
        const Shape nodes = corners();
        Values areas(x.dims[0].size);
        auto next = nodes.begin();
        for (const double area : faceAreas()) {
            const std::span own(next, cornerCount());
            const auto count = static_cast<double>(cornerCount() - std::ranges::count(own, -1));
            for (const Index node : own)
                if (node >= 0 && !std::isnan(area))
                    areas[node] += area / count;
            next += cornerCount();
        }
        return areas;
    }
};

void describeMesh(Dataset& dataset, const std::string& connectivity, const Names& coordinates, double firstNumber)
{
    const Variable* corners = realField(dataset, connectivity);
    const Variable* x = coordinates.size() < 2 ? nullptr : realField(dataset, coordinates[0]);
    const Variable* y = coordinates.size() < 2 ? nullptr : realField(dataset, coordinates[1]);
    if (!corners || !x || !y || corners->dims.size() != 2 || x->dims.size() != 1 || x->shape() != y->shape())
        return;
    if (angleKindOf(x->name, x->attributes) == Metric::Latitude)
        std::swap(x, y);
    const std::size_t faceDim = corners->dims[1].isMesh && !corners->dims[0].isMesh ? 1 : 0;
    const Mesh mesh{*corners,
                    *x,
                    *y,
                    faceDim,
                    corners->attributes.number("start_index", firstNumber),
                    statedRadius(dataset).value_or(earthRadius)};
    const std::string faces
        = addLazyInternal(dataset, {mesh.cornersOfFaces.dims[faceDim]}, [mesh] { return mesh.faceAreas(); });
    const std::string nodes = addLazyInternal(dataset, mesh.x.dims, [mesh] { return mesh.nodeAreas(); });
    for (const std::string& areas : {faces, nodes})
        dataset.facts.push_back(
            {GridQuantity::Area, Provenance::Derived, areas, fmt::format("cell area (from {})", connectivity)});
}

/// FVCOM fills the coordinates of the system that it does not use with zeros.
void describeFvcom(Dataset& dataset)
{
    const Variable* x = realField(dataset, "x");
    if (!dataset.find("nv") || !dataset.hasDimension("nele"))
        return;
    const bool isPlane = x && !lowerCase(dataset.attributes.text("CoordinateSystem")).starts_with("spher")
                         && extremesOf(*x->source).high > extremesOf(*x->source).low;
    describeMesh(dataset, "nv", isPlane ? Names{"x", "y"} : Names{"lon", "lat"}, 1);
}

} // namespace

void describeMeshes(Dataset& dataset)
{
    describeFvcom(dataset);
    std::vector<Attributes> topologies;
    for (const auto& [name, scalar] : dataset.scalars)
        topologies.push_back(scalar.attributes);
    for (const Variable& variable : dataset.variables)
        if (variable.attributes.contains("face_node_connectivity"))
            topologies.push_back(variable.attributes);
    for (const Attributes& topology : topologies)
        describeMesh(dataset, topology.text("face_node_connectivity"), topology.words("node_coordinates"), 0);
}

} // namespace halocline
