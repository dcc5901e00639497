#pragma once

#include "compute/core/error.h"
#include "compute/io/arrays/library_lock.h"

#include <boost/scope/unique_fd.hpp>
#include <fcntl.h>
#include <netcdf.h>

#include <filesystem>

namespace halocline {

inline void checkNetcdf(int status)
{
    if (status == NC_EHDFERR)
        throw Error("Its HDF5 layer failed: the file is cut short or damaged, or the disk is full.");
    if (status != NC_NOERR)
        throw Error("{}.", nc_strerror(status));
}

/// An open file. Every call on `id()` needs a LibraryLock.
class NetcdfHandle {
public:
    enum class Mode { Read, Create };

    NetcdfHandle(const std::filesystem::path& path, Mode mode)
    {
        // The library would take a relative name that looks like a URL for one.
        std::string name = std::filesystem::absolute(path).lexically_normal().string();
        // It would also take a backslash for a slash.
        if (name.find('\\') != std::string::npos) {
            m_alias = boost::scope::unique_fd(open(name.c_str(), O_PATH | O_CLOEXEC));
            name = fmt::format("/proc/self/fd/{}", m_alias.get());
        }
        const LibraryLock lock;
        checkNetcdf(mode == Mode::Read ? nc_open(name.c_str(), NC_NOWRITE, &m_id)
                                       : nc_create(name.c_str(), NC_NETCDF4 | NC_CLOBBER, &m_id));
    }

    NetcdfHandle(const NetcdfHandle&) = delete;
    NetcdfHandle& operator=(const NetcdfHandle&) = delete;
    ~NetcdfHandle() { close(); }

    [[nodiscard]] int id() const { return m_id; }

    int close()
    {
        const LibraryLock lock;
        return m_id < 0 ? NC_NOERR : nc_close(std::exchange(m_id, -1));
    }

private:
    boost::scope::unique_fd m_alias;
    int m_id = -1;
};

} // namespace halocline
