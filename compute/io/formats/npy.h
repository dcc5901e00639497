#pragma once

#include "compute/core/files.h"
#include "compute/field/dataset.h"
#include "compute/field/result.h"
#include "compute/io/arrays/bytes.h"

namespace halocline {

/// The array of a .npy file, in either order and of any numeric type.
Variable parseNpy(const BytesPtr& bytes, std::string name);

/// False for an array of text, objects or records. Throws Error if the header is damaged.
bool holdsNumbers(const Bytes& bytes);

Dataset readNpy(const std::filesystem::path& path);

/// One column as float64, or a complex result at its own precision.
void writeNpy(const Result& result, const Column& column, OutputFile& file);

} // namespace halocline
