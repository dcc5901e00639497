#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// A .meta or .data file that has its other half, or a folder of them.
bool isMds(const std::filesystem::path& path, std::string_view head);

/// MITgcm output: the arrays that the paths name, with all their tiles and the grid files beside them.
Dataset readMds(const std::vector<std::filesystem::path>& paths);

} // namespace halocline
