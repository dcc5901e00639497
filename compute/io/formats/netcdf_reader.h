#pragma once

#include "compute/field/dataset.h"
#include "compute/io/conventions/labelled.h"

#include <filesystem>

namespace halocline {

/// NetCDF classic, 64-bit and 4, with groups.
Dataset readNetcdf(const std::filesystem::path& path);

/// Where an array names no fill value, NetCDF's own marks what was never written.
void addDefaultFill(LabelledArray& array);

} // namespace halocline
