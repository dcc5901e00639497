#pragma once

#include "compute/io/formats/hdf5_objects.h"

namespace halocline {

/// The same values as `plain`, for several threads at once, which HDF5 cannot serve: contiguous floats come straight
/// from the file, and deflated chunks are inflated side by side. Any other storage gives `plain`. Needs a LibraryLock.
SourcePtr withParallelReads(const Hdf5Id& dataset, SourcePtr plain);

/// Throws Error if a virtual dataset draws on a file that is gone, whose part HDF5 would read as zeros.
void requireVirtualSources(hid_t dataset, hid_t creation);

} // namespace halocline
