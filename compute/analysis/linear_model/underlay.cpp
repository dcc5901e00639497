#include "compute/analysis/linear_model/underlay.h"

#include "compute/analysis/study.h"
#include "compute/io/formats/open.h"
#include "compute/request/field_in_file.h"

#include <Eigen/Geometry>

namespace halocline {
namespace {

/// The fractional index, along one axis of the underlay, of a voxel of the map.
using Locator = std::function<double(Index voxel)>;

double indexAmongNodes(const Dimension& dim, double coordinate)
{
    const Values& nodes = dim.nodes;
    if (dim.metric == Metric::Longitude) {
        const double middle = (nodes.front() + nodes.back()) / 2;
        coordinate = middle + std::remainder(coordinate - middle, 360);
    }
    if (dim.size == 1)
        return 0;
    const double sign = nodes.back() < nodes.front() ? -1 : 1;
    const auto above
        = std::ranges::lower_bound(nodes, sign * coordinate, {}, [sign](double node) { return sign * node; });
    const Index low = std::clamp<Index>(above - nodes.begin() - 1, 0, dim.size - 2);
    return static_cast<double>(low) + (coordinate - nodes[low]) / (nodes[low + 1] - nodes[low]);
}

Locator alongSameAxis(const Dimension& own, const MapPlaces& places, const std::string& name)
{
    const auto match
        = std::ranges::find(places.axes, own.key(), [](const MapPlaces::Axis& axis) { return axis.whole.key(); });
    if (match == places.axes.end() && own.size == 1)
        return [](Index) { return 0.0; };
    if (match == places.axes.end())
        throw Error("{} has {} points along {}, which the map lacks. An underlay is one image.", name, own.size,
                    own.name);
    const Dimension& whole = match->whole;
    const bool byCoordinate = own.hasCoordinates() && whole.hasCoordinates() && own.ordered;
    if (!byCoordinate && own.interiorSize() != whole.size)
        throw Error("{} has {} points along {}, and the data have {}. With no coordinates, it cannot be resampled.",
                    name, own.interiorSize(), own.key(), whole.size);
    Values indices;
    for (Index i = 0; i < whole.size; ++i)
        indices.push_back(byCoordinate ? indexAmongNodes(own, whole.node(i)) : static_cast<double>(own.halo.low + i));
    return [&places, indices, axis = match - places.axes.begin()](Index voxel) {
        return indices[places.indicesOf(voxel)[axis]];
    };
}

Locator throughWorld(const ImageGeometry& geometry, Role role, const MapPlaces& places)
{
    Eigen::Affine3d toWorld = Eigen::Affine3d::Identity();
    for (int row = 0; row < 3; ++row)
        toWorld.matrix().row(row) = Eigen::Vector4d(geometry.affine[row].data());
    return [&places, role, toVoxel = toWorld.inverse()](Index voxel) {
        return (toVoxel * Eigen::Vector3d(places.inWorld(voxel).data()))[static_cast<int>(role)];
    };
}

class Interpolator {
public:
    Interpolator(const Dataset& file, const Variable& image, const MapPlaces& places)
        : m_shape(image.shape())
    {
        if (file.geometry.has_value() != places.geometry.has_value()
            || (file.geometry && file.geometry->isOriented() != places.isOriented()))
            throw Error("Only one of {} and the data says where it lies in the body, so they cannot be overlaid.",
                        file.name);
        const Shape strides = denseStrides(image.source->shape());
        for (const Dimension& dim : image.dims) {
            m_strides.push_back(strides[image.storageAxis(m_strides.size())]);
            m_locators.push_back(places.isOriented() && dim.isSpatial() ? throughWorld(*file.geometry, dim.role, places)
                                                                        : alongSameAxis(dim, places, file.name));
        }
        m_values = image.values();
    }

    double at(Index voxel)
    {
        m_place.clear();
        for (const Locator& locate : m_locators) {
            const double index = locate(voxel);
            const auto last = static_cast<double>(m_shape[m_place.size()] - 1);
            if (!(index >= -0.5 && index <= last + 0.5))
                return gap;
            // On the same grid, a voxel takes nothing from its neighbours.
            m_place.push_back(
                std::clamp(std::abs(index - std::round(index)) < 1e-3 ? std::round(index) : index, 0.0, last));
        }
        return between(0, 0);
    }

private:
    [[nodiscard]] double between(std::size_t axis, Index offset) const
    {
        if (axis == m_place.size())
            return m_values[offset];
        const double share = m_place[axis] - std::floor(m_place[axis]);
        offset += static_cast<Index>(m_place[axis]) * m_strides[axis];
        const double low = between(axis + 1, offset);
        return share == 0 ? low : std::lerp(low, between(axis + 1, offset + m_strides[axis]), share);
    }

    Shape m_shape, m_strides;
    std::vector<Locator> m_locators;
    Values m_values, m_place;
};

} // namespace

SourcePtr underlayAt(const std::string& path, const MapPlaces& places, const Shape& shape, const Room& room)
{
    const FieldInFile named = FieldInFile::parse(path).value_or(FieldInFile{path, ""});
    const Dataset file = openFile(named.path);
    Interpolator image(file, file.at(named.field.empty() ? onlyField(file) : named.field), places);
    Sink sink(Scalar::Float64, shape, room);
    bool overlaps = false;
    for (const Box& run : runsOf(shape, usualRun)) {
        Values values(product(shapeOf(run)));
        for (Index voxel = startOf(run, shape); double& value : values) {
            value = image.at(voxel++);
            overlaps = overlaps || !std::isnan(value);
        }
        sink.take(run, std::move(values));
    }
    if (!overlaps)
        throw Error("{} has no value at any voxel of the map. Are they in the same space?", file.name);
    return sink.source(shape);
}

Result withUnderlay(Result map, const Request& request)
{
    std::erase_if(map.variables, [](const Variable& variable) { return variable.statistic == Statistic::Underlay; });
    if (request.underlay.empty())
        return map;
    Variable underlay = map.at(Statistic::Mean);
    underlay.statistic = Statistic::Underlay;
    underlay.name = nameOf(Statistic::Underlay);
    underlay.auxiliary = *request.map != Statistic::Underlay;
    underlay.source = underlayAt(request.underlay, map.report.places, underlay.shape(), {});
    map.variables.insert(std::ranges::find(map.variables, Statistic::Score, &Variable::statistic), std::move(underlay));
    return map;
}

} // namespace halocline
