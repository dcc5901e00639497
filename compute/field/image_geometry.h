#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace halocline {

/// Where the voxels of an image lie in the body. World axes point right, anterior and superior.
struct ImageGeometry {
    using Affine = std::array<std::array<double, 4>, 3>;

    Affine affine{}; ///< From voxel indices: the sform if it is set, else the qform, else the voxel sizes.

    std::string lengthUnits; ///< Of the world axes.
    std::array<std::int64_t, 3> origin{}; ///< The voxel at which a part of the image starts.

    // As the NIfTI header has them, for writing back.
    int sformCode = 0;
    int qformCode = 0;
    int units = 0;
    std::array<double, 3> quaternion{};
    std::array<double, 8> pixdim{};
    Affine sform{};
    Affine qform{};

    /// Otherwise left and right are unknown.
    [[nodiscard]] bool isOriented() const { return sformCode > 0 || qformCode > 0; }

    /// The world axis that each voxel axis runs most nearly along. No two get the same.
    [[nodiscard]] std::array<std::size_t, 3> worldAxes() const;

    /// Toward which side each voxel axis runs, such as "LAS".
    [[nodiscard]] std::string orientation() const;

    /// To a thousandth of a voxel.
    [[nodiscard]] bool sameGridAs(const ImageGeometry& other) const;
};

} // namespace halocline
