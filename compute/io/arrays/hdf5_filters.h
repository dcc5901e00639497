#pragma once

namespace halocline {

/// Lets HDF5, and so netCDF, read chunks that zstd, Blosc, bzip2 or LZF compressed.
void registerHdf5Filters();

} // namespace halocline
