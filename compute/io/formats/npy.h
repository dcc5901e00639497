#pragma once

#include "compute/core/files.h"
#include "compute/field/dataset.h"
#include "compute/io/arrays/bytes.h"

namespace halocline {

/// The array of a .npy file, in either order and of any numeric type.
Variable parseNpy(const BytesPtr& bytes, std::string name);

/// False for an array of text, objects or records. Throws Error if the header is damaged.
bool holdsNumbers(const Bytes& bytes);

Dataset readNpy(const std::filesystem::path& path);

} // namespace halocline
