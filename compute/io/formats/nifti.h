#pragma once

#include "compute/core/files.h"
#include "compute/field/dataset.h"

namespace halocline {

bool isNifti(const std::filesystem::path& path, std::string_view head);

/// NIfTI-1 or 2: a single file, or either half of a pair, each perhaps gzipped.
Dataset readNifti(const std::filesystem::path& path);

} // namespace halocline
