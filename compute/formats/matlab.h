#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// The numeric and logical arrays of a MATLAB file of level 5 or 7.3.
Dataset readMatlab(const std::filesystem::path& path);

} // namespace halocline
