#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// NetCDF classic, 64-bit and 4, with groups.
Dataset readNetcdf(const std::filesystem::path& path);

} // namespace halocline
