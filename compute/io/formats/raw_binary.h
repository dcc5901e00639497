#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// The texts of --shape, --type, --order and --offset.
struct RawLayout {
    std::string shape, type, order, offset;
};

/// One array with no description of its own. Throws UsageError for a layout that is not understood, and Error unless
/// it accounts for every byte of the file.
Dataset readRawBinary(const std::filesystem::path& path, const RawLayout& layout);

} // namespace halocline
