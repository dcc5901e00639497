#pragma once

#include "compute/field/dimension.h"
#include "compute/field/image_geometry.h"
#include "compute/field/indices.h"

namespace halocline {

/// Where the voxels of a map lie in the grid that it was selected from.
struct MapPlaces {
    struct Axis {
        Dimension whole;
        Indices taken;
    };

    std::vector<Axis> axes; ///< Also those that the map lacks since one point of them was selected.
    std::optional<ImageGeometry> geometry;

    [[nodiscard]] bool isOriented() const { return geometry && geometry->isOriented(); }

    /// For each axis, the index in the whole of it.
    [[nodiscard]] Shape indicesOf(Index voxel) const;

    /// Along an image's first three axes, from 0.
    [[nodiscard]] std::array<double, 3> inImage(Index voxel) const;
    [[nodiscard]] std::array<double, 3> inWorld(Index voxel) const;
};

} // namespace halocline
