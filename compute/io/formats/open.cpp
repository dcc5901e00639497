#include "compute/io/formats/open.h"

#include "compute/core/files.h"
#include "compute/io/formats/format.h"

#include <array>

namespace halocline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t headBytes = 4104;

Dataset readAny(const fs::path& path, std::string_view head)
{
#define HALOCLINE_FORMAT(name) name##Format(),
    Names names;
    for (const Format& format : {HALOCLINE_FORMATS(HALOCLINE_FORMAT)}) {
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
