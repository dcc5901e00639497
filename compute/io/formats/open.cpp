#include "compute/io/formats/open.h"

#include "compute/core/files.h"
#include "compute/io/formats/format.h"
#include "compute/io/models/models.h"

#include <algorithm>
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
    if (isAppleDouble(path))
        throw Error("It is one of the ._ files in which macOS keeps the attributes of others, and holds no data.");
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

void noteMissingCoordinates(Dataset& dataset)
{
    const auto isMissing = [](double value) { return !std::isfinite(value); };
    for (Variable& variable : dataset.variables) {
        for (Dimension& dim : variable.dims) {
            if (std::ranges::none_of(dim.nodes, isMissing)) {
                if (std::ranges::any_of(dim.edges, isMissing))
                    dim.edges.clear();
                continue;
            }
            std::ranges::replace_if(dim.nodes, isMissing, gap);
            dim.ordered = false;
            dim.edges.clear();
            addOnce(dataset.warnings,
                    fmt::format("Some coordinates of {} are missing or infinite, as after a run that was killed. Its "
                                "points count equally in a mean; leave those out with --select.",
                                dim.key()));
        }
    }
}

Dataset readFileAlone(const fs::path& path)
{
    const std::string head = fs::is_directory(path) ? "" : readFile(path, headBytes);
    try {
        Dataset dataset = readAny(path, head);
        if (dataset.variables.empty())
            throw Error("It holds no numeric array.");
        dataset.name = path.string();
        noteMissingCoordinates(dataset);
        return dataset;
    } catch (const std::runtime_error& error) {
        throw Error("{} cannot be opened. {}", path.string(), error.what());
    }
}

bool isOfKnownFormat(const fs::path& path)
{
    const std::string head = fs::is_directory(path) ? "" : readFile(path, headBytes);
    return std::ranges::any_of(std::array{HALOCLINE_FORMATS(HALOCLINE_FORMAT)},
                               [&](const Format& format) { return format.matches(path, head); });
}

Dataset openFile(const fs::path& path)
{
    return withGridDescribed(readFileAlone(path));
}

} // namespace halocline
