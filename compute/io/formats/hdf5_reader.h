#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// Every numeric dataset of an HDF5 file, with its dimension scales and attributes. NetCDF-4 goes to its own reader.
Dataset readHdf5(const std::filesystem::path& path);

} // namespace halocline
