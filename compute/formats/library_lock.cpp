#include "compute/formats/library_lock.h"

#include <hdf5.h>

namespace halocline {
namespace {

std::recursive_mutex libraries;

} // namespace

LibraryLock::LibraryLock()
    : m_lock(libraries)
{
    // HDF5 prints its error stack unless told otherwise, and remembers that for each thread.
    thread_local const herr_t silenced = H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    static_cast<void>(silenced);
}

} // namespace halocline
