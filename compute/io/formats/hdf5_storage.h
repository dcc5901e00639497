#pragma once

#include "compute/io/formats/hdf5_objects.h"

namespace halocline {

// HDF5 reports no error for values that are not there. Both of these need a LibraryLock.

/// A dataset that has no fill leaves the reader's memory as it was where nothing was written. This makes gaps there.
SourcePtr withUnwrittenAsGaps(const Hdf5Id& dataset, SourcePtr values);

/// Throws Error if an external or a virtual dataset draws on a file that is gone or too short, which would read as
/// zeros.
void requireOuterStorage(hid_t dataset, hid_t creation);

} // namespace halocline
