#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// Oceananigans time series and checkpoints. Other JLD2 files are read as plain HDF5.
Dataset readJld2(const std::filesystem::path& path);

} // namespace halocline
