#include "widgets/figure/map_axes.h"

#include "widgets/figure/slicing.h"

#include <algorithm>

namespace halocline {
namespace {

Index strongestVoxel(const ArraySource& strength)
{
    Index peak = 0;
    Index voxel = 0;
    double strongest = -1;
    RunReader reader(strength);
    for (const Box& run : runsOf(strength.shape(), usualRun)) {
        for (const double value : reader.read(run)) {
            if (value > strongest) {
                strongest = value;
                peak = voxel;
            }
            ++voxel;
        }
    }
    return peak;
}

/// What the other axes add to a world coordinate, at the centre of the map.
double offsetAtCentre(const MapPlaces& places, std::size_t world, Role own)
{
    double offset = places.geometry->affine[world][3];
    for (const auto& [dim, taken] : places.axes) {
        const double centre = static_cast<double>(2 * dim.first + taken.span().begin + taken.span().end - 1) / 2;
        if (dim.isSpatial() && dim.role != own)
            offset += places.geometry->affine[world][static_cast<std::size_t>(dim.role)] * centre;
    }
    return offset;
}

} // namespace

std::vector<Dimension> displayAxes(const Result& result)
{
    std::vector<Dimension> axes = result.variables[0].dims;
    std::ranges::transform(axes, axes.begin(), withoutJump);
    if (!result.geometry || !result.report.places.isOriented())
        return axes;
    const ImageGeometry& geometry = *result.geometry;
    for (Dimension& axis : axes) {
        if (!axis.isSpatial())
            continue;
        const auto own = static_cast<std::size_t>(axis.role);
        const std::size_t world = geometry.worldAxes()[own];
        const double offset = offsetAtCentre(result.report.places, world, axis.role);
        axis.role = static_cast<Role>(world);
        axis.caption = nameOf(axis.role);
        axis.units = geometry.lengthUnits;
        Values places;
        for (Index i = 0; i < axis.size; ++i)
            places.push_back(offset + geometry.affine[world][own] * static_cast<double>(axis.first + i));
        axis.setNodes(std::move(places));
    }
    return axes;
}

bool isOblique(const Result& result)
{
    if (!result.report.places.isOriented())
        return false;
    const auto hasTwoSteps = [](const std::array<double, 4>& row) {
        return std::count_if(row.begin(), row.end() - 1, [](double step) { return std::abs(step) > 1e-5; }) > 1;
    };
    return std::ranges::any_of(result.report.places.geometry->affine, hasTwoSteps);
}

std::vector<std::size_t> sliceAxes(const std::vector<Dimension>& axes)
{
    std::vector<std::size_t> spanned = longAxes({.dims = axes});
    std::erase_if(spanned, [&](std::size_t axis) { return axes[axis].listed; });
    return spanned;
}

std::vector<SliceView> viewsOf(const std::vector<Dimension>& axes)
{
    std::vector<std::size_t> order = sliceAxes(axes);
    std::ranges::stable_sort(order, {}, [&](std::size_t axis) { return axes[axis].role; });
    if (order.size() < 3)
        return {{order[0], order[1]}};
    return {{order[1], order[2]}, {order[0], order[2]}, {order[0], order[1]}};
}

Index nearestNode(const Dimension& axis, double coordinate)
{
    return std::ranges::min(indicesIn({0, axis.size}), {}, [&](Index i) { return axis.distance(i, coordinate); });
}

Shape cursorOf(const Result& result, const FigureOptions& options)
{
    const Variable& strength = result.at(Statistic::LogP);
    const Index peak = strongestVoxel(*strength.source);
    const Slicer slicer(options);
    Shape cursor;
    for (const Index stride : denseStrides(strength.shape())) {
        const Dimension& axis = strength.dims[cursor.size()];
        cursor.push_back(slicer.chosen(axis).value_or(peak / stride % axis.size));
    }
    return cursor;
}

Shape cursorAfterClick(const Result& result, Shape cursor, std::size_t panel, double x, double y)
{
    const std::vector<Dimension> axes = displayAxes(result);
    if (sliceAxes(axes).size() < 2)
        return cursor;
    const std::vector<SliceView> views = viewsOf(axes);
    const auto [across, up] = views[panel % views.size()];
    cursor[across] = nearestNode(axes[across], x);
    cursor[up] = nearestNode(axes[up], y);
    return cursor;
}

} // namespace halocline
