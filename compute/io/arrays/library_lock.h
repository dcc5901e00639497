#pragma once

#include <mutex>

namespace halocline {

/// Held around every call into netCDF, HDF5 and matio, which share state and are not safe for threads. Never read
/// an ArraySource while holding it: the threads that decode chunks take it too.
class LibraryLock {
public:
    LibraryLock();

private:
    std::unique_lock<std::recursive_mutex> m_lock;
};

} // namespace halocline
