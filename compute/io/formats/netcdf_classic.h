#pragma once

#include "compute/io/arrays/bytes.h"

namespace halocline {

/// Throws Error if a classic NetCDF file ends before its data do. The library would read the rest as zeros.
void requireWholeClassicFile(const Bytes& file);

} // namespace halocline
