#pragma once

#include "compute/core/text.h"

#include <filesystem>

namespace halocline {

/// The folders in which conda, pip and NVIDIA's installers put the libraries of a CUDA release, best first.
std::vector<std::filesystem::path> usualToolkitFolders(int release);

/// Opens a library by the loader's own search, or else from the first of the folders that has it. There, the libraries
/// that it needs and whose names start with `companion` go first. Null if it cannot, with the cause in `dlerror`.
void* openToolkitLibrary(const std::string& name, const std::string& companion,
                         const std::vector<std::filesystem::path>& folders);

} // namespace halocline
