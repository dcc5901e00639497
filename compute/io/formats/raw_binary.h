#pragma once

#include "compute/field/dataset.h"
#include "compute/io/arrays/element_type.h"

#include <filesystem>

namespace halocline {

struct RawLayout {
    Shape shape;
    ElementType element;
    bool firstAxisFastest = false;
    Index offset = 0;
};

/// One array with no description of its own. Throws Error unless the layout accounts for every byte of the file.
Dataset readRawBinary(const std::filesystem::path& path, const RawLayout& layout);

} // namespace halocline
