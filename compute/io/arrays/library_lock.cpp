#include "compute/io/arrays/library_lock.h"

#include "compute/io/arrays/hdf5_filters.h"

#include <cstdlib>
#include <hdf5.h>

namespace halocline {
namespace {

std::recursive_mutex libraries;

} // namespace

LibraryLock::LibraryLock()
    : m_lock(libraries)
{
    // A running model holds a lock on its output, and reading needs none. netCDF offers no other way to say so.
    static const int unlocked = setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
    static_cast<void>(unlocked);
    // HDF5 prints its error stack unless told otherwise, and remembers that for each thread.
    thread_local const herr_t silenced = H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    static_cast<void>(silenced);
    static std::once_flag registered;
    std::call_once(registered, registerHdf5Filters);
}

} // namespace halocline
