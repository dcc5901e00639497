#pragma once

#include "compute/field/image_geometry.h"
#include "compute/io/arrays/element_type.h"

namespace halocline {

/// The fields of a NIfTI-1 or NIfTI-2 header that Halocline uses.
struct NiftiHeader {
    int version = 1;
    bool paired = false; ///< The voxels are in an .img file.
    ElementType element;
    Shape shape; ///< Fastest axis first.
    double dataOffset = 0;
    double slope = 1;
    double intercept = 0;
    double timeOffset = 0;
    int intent = 0;
    std::array<double, 2> intentParameters{};
    std::string description;
    ImageGeometry geometry;

    static bool recognises(std::string_view bytes);

    /// In either byte order. Throws Error.
    static NiftiHeader parse(std::string_view bytes);

    /// For a single file of float32 or float64, with the empty extension after it.
    [[nodiscard]] std::string bytes() const;
};

} // namespace halocline
