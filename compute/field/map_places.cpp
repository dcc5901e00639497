#include "compute/field/map_places.h"

namespace halocline {

Shape MapPlaces::indicesOf(Index voxel) const
{
    Shape indices(axes.size());
    for (std::size_t axis = axes.size(); axis-- > 0; voxel /= axes[axis].taken.size())
        indices[axis] = axes[axis].taken.at(voxel % axes[axis].taken.size());
    return indices;
}

std::array<double, 3> MapPlaces::inImage(Index voxel) const
{
    std::array<double, 3> place{};
    for (auto axis = axes.begin(); const Index index : indicesOf(voxel)) {
        if (axis->whole.isSpatial())
            place[static_cast<std::size_t>(axis->whole.role)] = static_cast<double>(axis->whole.first + index);
        ++axis;
    }
    return place;
}

std::array<double, 3> MapPlaces::inWorld(Index voxel) const
{
    const auto [i, j, k] = inImage(voxel);
    std::array<double, 3> place{};
    for (auto next = place.begin(); const auto& row : geometry->affine)
        *next++ = row[3] + row[0] * i + row[1] * j + row[2] * k;
    return place;
}

} // namespace halocline
