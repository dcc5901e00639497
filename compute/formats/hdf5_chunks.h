#pragma once

#include "compute/formats/hdf5_objects.h"

namespace halocline {

/// The same values as `plain`, with deflated chunks inflated side by side, which HDF5 cannot do. Any other storage
/// gives `plain` itself. Needs a LibraryLock.
SourcePtr withParallelInflation(const Hdf5Id& dataset, SourcePtr plain);

/// Throws Error if a virtual dataset draws on a file that is gone, whose part HDF5 would read as zeros.
void requireVirtualSources(hid_t dataset, hid_t creation);

} // namespace halocline
