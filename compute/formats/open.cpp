#include "compute/formats/open.h"

#include "compute/core/files.h"
#include "compute/formats/hdf5_reader.h"
#include "compute/formats/jld2_reader.h"
#include "compute/formats/matlab.h"
#include "compute/formats/mds_reader.h"
#include "compute/formats/netcdf_reader.h"
#include "compute/formats/nifti.h"
#include "compute/formats/npy.h"
#include "compute/formats/npz.h"
#include "compute/formats/zarr.h"

#include <array>

namespace halocline {
namespace {

namespace fs = std::filesystem;

struct Format {
    std::string_view name;
    bool (*matches)(const fs::path& path, std::string_view head);
    Dataset (*read)(const fs::path& path);
};

constexpr std::size_t headBytes = 4104;

/// The signature may follow a user block.
bool isHdf5(const fs::path&, std::string_view head)
{
    const auto at = head.find("\x89HDF\r\n\x1a\n");
    return at != std::string_view::npos && at % 512 == 0;
}

/// The first match reads the file.
constexpr auto formats = std::to_array<Format>({
    {"MITgcm", isMds, [](const fs::path& path) { return readMds({path}); }},
    {"Zarr", isZarr, readZarr},
    {"NetCDF", [](const fs::path&, std::string_view head) { return head.starts_with("CDF"); }, readNetcdf},
    {"Oceananigans JLD2",
     [](const fs::path&, std::string_view head) {
         return head.starts_with("HDF5-based Julia Data Format") || head.starts_with("Julia data file (HDF5)");
     },
     readJld2},
    {"MATLAB", [](const fs::path&, std::string_view head) { return head.starts_with("MATLAB "); }, readMatlab},
    {"HDF5", isHdf5, readHdf5},
    {"NumPy .npy", [](const fs::path&, std::string_view head) { return head.starts_with("\x93NUMPY"); }, readNpy},
    {"NumPy .npz", [](const fs::path&, std::string_view head) { return head.starts_with("PK\3\4"); }, readNpz},
    {"NIfTI", isNifti, readNifti},
});

Dataset readAny(const fs::path& path, std::string_view head)
{
    Names names;
    for (const Format& format : formats) {
        if (format.matches(path, head))
            return format.read(path);
        names.emplace_back(format.name);
    }
    if (head.find("/NumWaves") != std::string_view::npos)
        throw Error("It is an FSL design matrix, which is text and holds no image, despite its suffix.");
    if (head.empty() && !fs::is_directory(path))
        throw Error("It is empty.");
    if (path.extension() == ".data")
        throw Error("If it is MITgcm output, its .meta file is missing. If it is raw binary, give --shape and --type.");
    throw Error("It is not in a format that Halocline reads: {}. For raw binary, give --shape and --type.",
                join(names));
}

} // namespace

Dataset openFile(const fs::path& path)
{
    const std::string head = fs::is_directory(path) ? "" : readFile(path, headBytes);
    try {
        Dataset dataset = readAny(path, head);
        if (dataset.variables.empty())
            throw Error("It holds no numeric array.");
        dataset.name = path.string();
        return dataset;
    } catch (const std::runtime_error& error) {
        throw Error("{} cannot be opened. {}", path.string(), error.what());
    }
}

} // namespace halocline
