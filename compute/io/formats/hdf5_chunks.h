#pragma once

#include "compute/io/formats/hdf5_objects.h"

namespace halocline {

/// The same values as `plain`, for several threads at once, which HDF5 cannot serve: contiguous floats come straight
/// from the file, and deflated chunks are inflated side by side. Any other storage gives `plain`. Needs a LibraryLock.
SourcePtr withParallelReads(const Hdf5Id& dataset, SourcePtr plain);

} // namespace halocline
