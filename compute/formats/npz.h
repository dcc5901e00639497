#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// The numeric arrays of NumPy's savez and savez_compressed. Vectors named like `x` and `z` are coordinates.
Dataset readNpz(const std::filesystem::path& path);

} // namespace halocline
