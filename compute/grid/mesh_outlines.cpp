#include "compute/grid/outlines.h"

#include "compute/grid/facts.h"
#include "compute/grid/mesh.h"
#include "compute/grid/positions.h"

#include <numeric>

namespace halocline {
namespace {

using Outline = std::vector<std::int32_t>;

std::vector<MapPoint> pointsOf(const Variable& x, const Variable& y)
{
    const Values across = degreesOf(x);
    const Values along = degreesOf(y);
    std::vector<MapPoint> points(across.size());
    std::ranges::transform(across, along, points.begin(), [](double a, double b) { return MapPoint{a, b}; });
    return points;
}

MapPoint middleOf(const Outlines& outlines, const Outline& corners)
{
    const MapPoint first = outlines.cells.points[corners[0]];
    MapPoint sum{0, 0};
    for (const std::int32_t corner : corners) {
        const MapPoint point = outlines.cells.points[corner];
        sum.x += outlines.onSphere ? std::remainder(point.x - first.x, 360) : point.x - first.x;
        sum.y += point.y;
    }
    const auto count = static_cast<double>(corners.size());
    return {first.x + sum.x / count, sum.y / count};
}

std::vector<Outline> facesOf(const Dataset& dataset, const Mesh& mesh)
{
    const Shape nodes = mesh.corners();
    std::vector<Outline> faces(nodes.size() / mesh.cornerCount());
    // MPAS leaves anything in the entries that a cell does not use.
    const Variable* counter = realField(dataset, "nEdgesOnCell");
    const Values counts = counter && counter->shape() == Shape{std::ssize(faces)} ? counter->values() : Values();
    for (Index entry = 0; entry < std::ssize(nodes); ++entry) {
        const auto [face, corner] = std::div(entry, mesh.cornerCount());
        if (nodes[entry] >= 0 && (counts.empty() || static_cast<double>(corner) < counts[face]))
            faces[face].push_back(static_cast<std::int32_t>(nodes[entry]));
    }
    return faces;
}

void addFaces(Outlines& outlines, const std::vector<Outline>& faces)
{
    for (const Outline& face : faces) {
        if (face.size() > 2)
            outlines.cells.addPiece(std::ssize(outlines.cells.centres), face);
        outlines.cells.centres.push_back(face.empty() ? MapPoint() : middleOf(outlines, face));
    }
}

void addNodes(Outlines& outlines, const std::vector<Outline>& faces)
{
    Mosaic& cells = outlines.cells;
    cells.centres = cells.points;
    const auto addMiddle = [&](const Outline& corners) {
        cells.points.push_back(middleOf(outlines, corners));
        return static_cast<std::int32_t>(cells.points.size() - 1);
    };
    for (const Outline& face : faces) {
        if (face.size() < 3)
            continue;
        const std::int32_t middle = addMiddle(face);
        std::int32_t before = addMiddle({face.back(), face.front()});
        for (std::size_t corner = 0; corner < face.size(); ++corner) {
            const std::int32_t after = addMiddle({face[corner], face[(corner + 1) % face.size()]});
            cells.addPiece(face[corner], std::array{face[corner], after, middle, std::exchange(before, after)});
        }
    }
}

std::optional<Outlines> outlinesFromNodes(const Dataset& dataset, const Mesh& mesh, const Dimension& cells)
{
    const auto isCells = [&](const Dimension& dim) { return dim.name == cells.name && dim.size == cells.size; };
    const bool onFaces = isCells(mesh.cornersOfFaces.dims[mesh.faceDim]);
    if ((!onFaces && !isCells(mesh.x.dims[0])) || mesh.cornerCount() < 3)
        return std::nullopt;
    Outlines outlines{.cells = {.points = pointsOf(mesh.x, mesh.y), .corners = onFaces ? mesh.cornerCount() : 4},
                      .onSphere = mesh.isOnSphere(),
                      .units = mesh.x.units};
    (onFaces ? addFaces : addNodes)(outlines, facesOf(dataset, mesh));
    return outlines;
}

std::optional<Outlines> outlinesFromBounds(const Dataset& dataset, const Positions& centres, const Dimension& cells)
{
    const Variable* east = realField(dataset, centres.longitude.attributes.text("bounds"));
    const Variable* north = realField(dataset, centres.latitude.attributes.text("bounds"));
    if (!east || !north || centres.dims().size() != 1 || centres.dims()[0].name != cells.name || east->dims.size() != 2
        || east->shape() != north->shape() || east->dims[0].size != cells.size || east->dims[1].size < 3)
        return std::nullopt;
    Positions corners{*east, *north};
    corners.longitude.units = east->units.empty() ? centres.longitude.units : east->units;
    corners.latitude.units = north->units.empty() ? centres.latitude.units : north->units;
    Outlines outlines{.cells = {.points = pointsOf(corners.longitude, corners.latitude),
                                .corners = east->dims[1].size,
                                .centres = pointsOf(centres.longitude, centres.latitude)}};
    for (Index cell = 0; cell < cells.size; ++cell) {
        Outline outline(outlines.cells.corners);
        std::iota(outline.begin(), outline.end(), cell * outlines.cells.corners);
        std::erase_if(outline, [&](std::int32_t corner) { return std::isnan(outlines.cells.points[corner].x); });
        if (outline.size() > 2)
            outlines.cells.addPiece(cell, outline);
    }
    return outlines;
}

} // namespace

std::optional<Outlines> meshOutlines(const Dataset& dataset, const Dimension& mesh)
{
    std::vector<Mesh> meshes = meshesIn(dataset);
    if (auto voronoi = voronoiMeshIn(dataset))
        meshes.push_back(std::move(*voronoi));
    for (const Mesh& each : meshes)
        if (auto outlines = outlinesFromNodes(dataset, each, mesh))
            return outlines;
    for (const Positions& centres : positionsIn(dataset))
        if (auto outlines = outlinesFromBounds(dataset, centres, mesh))
            return outlines;
    return std::nullopt;
}

} // namespace halocline
