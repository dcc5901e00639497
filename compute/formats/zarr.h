#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

bool isZarr(const std::filesystem::path& path, std::string_view head);

/// A folder that holds a Zarr group or array of version 2 or 3, or the metadata file at its top.
Dataset readZarr(const std::filesystem::path& path);

} // namespace halocline
