#pragma once

#include "compute/field/dataset.h"

#include <filesystem>

namespace halocline {

/// Every format that is told by its content. The first that matches reads the file.
#define HALOCLINE_FORMATS(EACH)                                                                                        \
    EACH(mds)                                                                                                          \
    EACH(zarr)                                                                                                         \
    EACH(netcdf)                                                                                                       \
    EACH(jld2)                                                                                                         \
    EACH(matlab)                                                                                                       \
    EACH(hdf5)                                                                                                         \
    EACH(npy)                                                                                                          \
    EACH(npz)                                                                                                          \
    EACH(vtk)                                                                                                          \
    EACH(nifti)                                                                                                        \
    EACH(grib)

struct Format {
    std::string_view name;
    /// `head` is the first few thousand bytes of a file, and empty for a folder.
    bool (*matches)(const std::filesystem::path& path, std::string_view head);
    Dataset (*read)(const std::filesystem::path& path);
};

// Each reader defines its own, such as npyFormat.
#define HALOCLINE_DECLARE_FORMAT(name) Format name##Format();
HALOCLINE_FORMATS(HALOCLINE_DECLARE_FORMAT)

} // namespace halocline
