#pragma once

#include "compute/core/files.h"
#include "compute/field/dataset.h"
#include "compute/field/result.h"

namespace halocline {

bool isNifti(const std::filesystem::path& path, std::string_view head);

/// NIfTI-1 or 2: a single file, or either half of a pair, each perhaps gzipped.
Dataset readNifti(const std::filesystem::path& path);

/// One column as float64, on the input's geometry. An F map carries its intent and degrees of freedom.
void writeNifti(const Result& result, const Column& column, OutputFile& file);

} // namespace halocline
