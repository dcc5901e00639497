#include "compute/grid/mesh.h"

#include "compute/grid/facts.h"
#include "compute/grid/positions.h"

namespace halocline {
namespace {

std::optional<Mesh> meshOf(const Dataset& dataset, const std::string& connectivity, const Names& coordinates,
                           double firstNumber)
{
    const Variable* corners = realField(dataset, connectivity);
    const Variable* x = coordinates.size() < 2 ? nullptr : realField(dataset, coordinates[0]);
    const Variable* y = coordinates.size() < 2 ? nullptr : realField(dataset, coordinates[1]);
    if (!corners || !x || !y || corners->dims.size() != 2 || x->dims.size() != 1 || x->shape() != y->shape())
        return std::nullopt;
    if (angleKindOf(x->name, x->attributes) == Metric::Latitude)
        std::swap(x, y);
    const std::size_t faceDim = corners->dims[1].isMesh && !corners->dims[0].isMesh ? 1 : 0;
    return Mesh{connectivity, *corners, *x, *y, faceDim, corners->attributes.number("start_index", firstNumber)};
}

/// FVCOM fills the coordinates of the system that it does not use with zeros.
std::optional<Mesh> fvcomMeshIn(const Dataset& dataset)
{
    const Variable* x = realField(dataset, "x");
    if (!dataset.find("nv") || !dataset.hasDimension("nele"))
        return std::nullopt;
    const bool isPlane = x && !lowerCase(dataset.attributes.text("CoordinateSystem")).starts_with("spher")
                         && extremesOf(*x->source).high > extremesOf(*x->source).low;
    return meshOf(dataset, "nv", isPlane ? Names{"x", "y"} : Names{"lon", "lat"}, 1);
}

} // namespace

bool Mesh::isOnSphere() const
{
    return angleKindOf(x.name, x.attributes) == Metric::Longitude || x.name == "lonVertex";
}

Shape Mesh::corners() const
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

std::vector<Mesh> meshesIn(const Dataset& dataset)
{
    std::vector<Mesh> meshes;
    const auto add = [&](std::optional<Mesh> mesh) {
        if (mesh)
            meshes.push_back(std::move(*mesh));
    };
    const auto addTopology = [&](const Attributes& topology) {
        add(meshOf(dataset, topology.text("face_node_connectivity"), topology.words("node_coordinates"), 0));
    };
    add(fvcomMeshIn(dataset));
    for (const auto& [name, scalar] : dataset.scalars)
        addTopology(scalar.attributes);
    for (const Variable& variable : dataset.variables)
        if (variable.attributes.contains("face_node_connectivity"))
            addTopology(variable.attributes);
    return meshes;
}

std::optional<Mesh> voronoiMeshIn(const Dataset& dataset)
{
    const bool isPlane = lowerCase(dataset.attributes.text("on_a_sphere")).starts_with("no");
    std::optional mesh
        = meshOf(dataset, "verticesOnCell", isPlane ? Names{"xVertex", "yVertex"} : Names{"lonVertex", "latVertex"}, 1);
    if (mesh)
        mesh->x.units = mesh->y.units = isPlane ? "m" : "radians";
    return mesh;
}

} // namespace halocline
