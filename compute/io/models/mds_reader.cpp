#include "compute/io/models/mds_reader.h"

#include "compute/core/error.h"
#include "compute/core/files.h"
#include "compute/io/arrays/pieces.h"
#include "compute/io/arrays/sources.h"
#include "compute/io/formats/format.h"
#include "compute/io/models/mds_meta.h"
#include "compute/io/models/mitgcm_grid.h"

#include <algorithm>
#include <map>
#include <set>

namespace halocline {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largestMeta = std::size_t{1} << 20;

/// The .meta files of each array, by its path without a tile's numbers.
using Tiles = std::map<fs::path, std::set<fs::path>>;

bool isCounter(const fs::path& extension, std::size_t digits)
{
    return extension.string().size() == digits + 1 && parseInteger(extension.string().substr(1));
}

fs::path arrayPath(fs::path file)
{
    file = fs::absolute(file).lexically_normal().replace_extension();
    const bool tiled = isCounter(file.extension(), 3) && isCounter(file.stem().extension(), 3);
    return tiled ? file.replace_extension().replace_extension() : file;
}

Tiles arraysIn(const fs::path& folder)
{
    Tiles arrays;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
        if (entry.path().extension() == ".meta" && !isAppleDouble(entry))
            arrays[arrayPath(entry)].insert(entry);
    return arrays;
}

std::string prefixOf(const fs::path& array)
{
    return (isCounter(array.extension(), 10) ? array.stem() : array.filename()).string();
}

/// One field at one iteration.
struct Snapshot {
    std::string prefix;
    std::string name;
    std::optional<Index> iteration;
    SourcePtr source;
    std::string file;
    MdsMeta::Field layout;
};

std::vector<Piece> piecesOf(const MdsMeta& meta, const fs::path& file)
{
    const BytesPtr data = fileBytes(fs::path(file).replace_extension(".data"));
    auto recordBytes = static_cast<double>(meta.element.bytes);
    for (const Range range : meta.tile)
        recordBytes *= static_cast<double>(range.size());
    const MdsMeta::Field& last = meta.fields.back();
    data->require(0, recordBytes * static_cast<double>(last.firstRecord + (last.records - 1) * last.step + 1));
    std::vector<Piece> pieces;
    for (const MdsMeta::Field& field : meta.fields) {
        Box place = meta.tile;
        if (field.records > 1)
            place.insert(place.begin(), {0, field.records});
        const auto recordsAt = [&](Index record, const Box& box) {
            return rawSource(data, record * static_cast<Index>(recordBytes), meta.element, shapeOf(box));
        };
        std::vector<Layer> phases;
        for (Index phase = 0; phase < field.records && field.records > 1 && field.step > 1; ++phase)
            phases.push_back({recordsAt(field.firstRecord + phase * field.step, meta.tile)});
        const SourcePtr stored
            = phases.empty() ? recordsAt(field.firstRecord, place) : stackedSource(std::move(phases));
        pieces.push_back({unpackedSource(stored, {.missing = meta.missing}), place, {}});
    }
    return pieces;
}

/// Adds the array to `partial` if its tiles leave holes.
std::vector<Snapshot> snapshotsOf(const fs::path& array, const std::set<fs::path>& files, Names& partial)
{
    std::optional<MdsMeta> first;
    std::map<Box, std::vector<Piece>> tiles;
    for (const fs::path& file : files) {
        try {
            const MdsMeta meta = MdsMeta::parse(readFile(file, largestMeta));
            first = first.value_or(meta);
            if (meta.shape != first->shape
                || !std::ranges::equal(meta.fields, first->fields, {}, &MdsMeta::Field::records,
                                       &MdsMeta::Field::records))
                throw Error("It does not fit the other tiles.");
            tiles[meta.tile] = piecesOf(meta, file);
        } catch (const Error& error) {
            throw Error("{}: {}", file.stem().string(), error.what());
        }
    }
    std::vector<Snapshot> snapshots;
    for (const MdsMeta::Field& field : first->fields) {
        Shape shape = first->shape;
        if (field.records > 1)
            shape.insert(shape.begin(), field.records);
        std::vector<Piece> pieces;
        for (const auto& [tile, own] : tiles)
            pieces.push_back(own[snapshots.size()]);
        const auto counter = parseInteger(array.extension().string().erase(0, 1));
        const std::string prefix = prefixOf(array);
        snapshots.push_back(
            {prefix, field.name.empty() ? prefix : field.name,
             prefix == array.filename() ? std::nullopt : std::optional(first->iteration.value_or(*counter)),
             mosaicSource(shape, std::move(pieces)), array.string(), field});
    }
    Index uncovered = product(first->shape);
    for (const auto& [tile, own] : tiles)
        uncovered -= product(shapeOf(tile));
    if (uncovered < 0)
        throw Error("The tiles of {} overlap, so they may come from different runs.", array.filename().string());
    if (uncovered > 0)
        partial.push_back(array.filename().string());
    return snapshots;
}

Variable seriesOf(const std::string& path, const std::map<std::optional<Index>, Snapshot>& snapshots)
{
    const Snapshot& first = snapshots.rbegin()->second;
    Variable variable = makeVariable(path, first.source);
    variable.storedType += ", big-endian";
    for (Dimension& dim : variable.dims) {
        dim.why.role = "MITgcm stores z, y, x";
        if (dim.role == Role::Time)
            dim = {.name = "record", .size = dim.size};
    }
    if (first.layout.records > 1 && !first.layout.holdsLevels)
        variable.dims[0] = {.name = "record", .size = first.layout.records};
    if (!first.iteration)
        return variable;
    Dimension time{.name = "iteration", .role = Role::Time, .size = 0, .caption = "iteration"};
    time.why.role = "one file for each iteration";
    std::vector<Layer> layers;
    for (const auto& [iteration, snapshot] : snapshots) {
        if (!iteration || snapshot.source->shape() != first.source->shape())
            throw Error("{} changes its shape between iterations.", path);
        layers.push_back({snapshot.source});
        time.nodes.push_back(static_cast<double>(*iteration));
        ++time.size;
    }
    variable.source = stackedSource(std::move(layers));
    variable.dims.insert(variable.dims.begin(), time);
    return variable;
}

Tiles chosenArrays(const std::vector<fs::path>& paths)
{
    std::map<fs::path, Tiles> folders;
    Tiles chosen;
    for (const fs::path& path : paths) {
        const fs::path folder = fs::is_directory(path) ? path : arrayPath(path).parent_path();
        const Tiles& all = folders.contains(folder) ? folders[folder] : folders[folder] = arraysIn(folder);
        if (fs::is_directory(path))
            chosen.insert(all.begin(), all.end());
        else
            chosen.insert(*all.find(arrayPath(path)));
    }
    for (const auto& [folder, all] : folders)
        for (const auto& array : all)
            if (isMitgcmGridFile(array.first.filename().string()))
                chosen.insert(array);
    return chosen;
}

} // namespace

bool isMds(const fs::path& path, std::string_view)
{
    if (fs::is_directory(path))
        return !arraysIn(path).empty();
    return (path.extension() == ".meta" || path.extension() == ".data")
           && fs::exists(fs::path(path).replace_extension(".meta"));
}

Dataset readMds(const std::vector<fs::path>& paths)
{
    const fs::path folder = fs::is_directory(paths[0]) ? paths[0] : arrayPath(paths[0]).parent_path();
    std::map<std::string, std::map<std::optional<Index>, Snapshot>> series;
    Names partial;
    Dataset dataset{.format = "MITgcm MDS"};
    for (const auto& [array, files] : chosenArrays(paths)) {
        for (Snapshot& snapshot : snapshotsOf(array, files, partial)) {
            const std::string path
                = snapshot.name == snapshot.prefix ? snapshot.name : snapshot.prefix + "/" + snapshot.name;
            // The folders of one run each hold its grid.
            if (const auto twin = series[path].find(std::nullopt); twin != series[path].end() && !snapshot.iteration)
                snapshot.source
                    = agreedSource(path, {{twin->second.file, twin->second.source}, {snapshot.file, snapshot.source}});
            if (!series[path].insert_or_assign(snapshot.iteration, snapshot).second && snapshot.iteration)
                dataset.notes.push_back(
                    fmt::format("{} repeats iteration {}; the later file is kept.", path, *snapshot.iteration));
        }
    }
    for (const auto& [path, snapshots] : series) {
        dataset.variables.push_back(seriesOf(path, snapshots));
        if (const MdsMeta::Field& layout = snapshots.begin()->second.layout; layout.records > 1 && layout.step > 1)
            addOnce(dataset.warnings,
                    "A diagnostic holds several fields and phases, which are taken phase by phase. Old "
                    "versions of MITgcm wrote them field by field, and the file does not say which.");
    }
    if (!partial.empty())
        dataset.warnings.push_back(fmt::format("Tiles are missing from {}, and count as gaps.", listed(partial, 4)));
    applyMitgcmGrid(dataset, folder);
    return dataset;
}

Format mdsFormat()
{
    return {"MITgcm", isMds, [](const fs::path& path) { return readMds({path}); }};
}

} // namespace halocline
