#include "compute/core/error.h"
#include "compute/core/files.h"
#include "compute/io/arrays/pieces.h"
#include "compute/io/arrays/sources.h"
#include "compute/io/formats/format.h"
#include "compute/io/formats/zarr_metadata.h"

#include <algorithm>
#include <boost/crc.hpp>
#include <cstring>
#include <mutex>
#include <set>

namespace halocline {
namespace {

namespace fs = std::filesystem;

constexpr int deepestZarrGroup = 16;
constexpr std::size_t largestMetadata = std::size_t{64} << 20;
const Names metadataFiles{"zarr.json", ".zarray", ".zgroup"};

std::string_view withoutChecksum(std::string_view bytes)
{
    boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
    const std::string_view body = bytes.substr(0, std::max<std::size_t>(bytes.size(), 4) - 4);
    crc.process_bytes(body.data(), body.size());
    const std::uint32_t sum = crc.checksum();
    if (bytes.substr(body.size()) != std::string_view(reinterpret_cast<const char*>(&sum), 4))
        throw Error("A checksum fails, so it is cut short or damaged.");
    return body;
}

/// Finds and decodes the chunks of one array.
class ChunkStore {
public:
    ChunkStore(const fs::path& folder, ZarrArray array)
        : m_folder(fs::absolute(folder))
        , m_array(std::move(array))
        , m_chunk(m_array.coding.shape)
    {
        if (m_array.fortran)
            std::ranges::reverse(m_chunk);
    }

    [[nodiscard]] const Shape& chunk() const { return m_chunk; }
    [[nodiscard]] bool isCoded() const
    {
        return m_array.coding.compressor != Compressor::None || m_array.coding.shuffled || m_array.checksum;
    }

    SourcePtr fetch(Shape index)
    {
        Shape perFile(index.size(), 1);
        Shape within(index.size());
        std::string key = m_array.keyPrefix;
        for (std::size_t axis = 0; axis < index.size(); ++axis) {
            perFile[axis] = m_array.shards ? m_array.shards->shape[axis] / m_chunk[axis] : 1;
            within[axis] = index[axis] % perFile[axis];
            key += fmt::format("{}{}", key.empty() ? "" : std::string{m_array.keySeparator},
                               index[axis] / perFile[axis]);
        }
        const fs::path path = m_folder / (key.empty() ? "0" : key);
        try {
            const SourcePtr found = fs::exists(path) ? read(path, perFile, within) : nullptr;
            if (!found)
                return constantSource(m_array.coding.element.scalar(), m_chunk, m_array.fill);
            return m_array.fortran ? transposedSource(found) : found;
        } catch (const Error& error) {
            throw Error("{} cannot be read. {}", path.string(), error.what());
        }
    }

private:
    /// Null for a chunk that its shard lacks.
    SourcePtr read(const fs::path& path, const Shape& perFile, const Shape& within)
    {
        if (!m_array.unsupported.empty())
            throw Error("The codec {} is not supported. Blosc, zstd, gzip and zlib are.", m_array.unsupported);
        const BytesPtr file = fileBytes(path);
        const auto [offset, size]
            = m_array.shards ? placeInShard(path, *file, perFile, within) : Place{0, file->size()};
        if (offset == -1 && size == -1)
            return nullptr;
        const ChunkCoding& coding = m_array.coding;
        if (isCoded()) {
            const std::string stored = file->text(offset, size);
            return coding.decode(m_array.checksum ? withoutChecksum(stored) : stored);
        }
        if (size != product(coding.shape) * coding.element.bytes)
            throw Error("A chunk is cut short or damaged.");
        return rawSource(file, offset, coding.element, coding.shape);
    }

    using Place = std::array<Index, 2>;

    Place placeInShard(const fs::path& path, const Bytes& file, const Shape& perFile, const Shape& within)
    {
        constexpr std::size_t mostIndexes = 64;
        const std::scoped_lock lock(m_mutex);
        if (!m_indexes.contains(path)) {
            double bytes = sizeof(Place);
            for (const Index count : perFile)
                bytes *= static_cast<double>(count);
            bytes += m_array.shards->checksum ? 4 : 0;
            file.require(0, bytes);
            const auto size = static_cast<Index>(bytes);
            const std::string index = file.text(m_array.shards->indexAtEnd ? file.size() - size : 0, size);
            const std::string_view entries = m_array.shards->checksum ? withoutChecksum(index) : index;
            if (m_indexes.size() >= mostIndexes)
                m_indexes.clear();
            m_indexes[path] = entries;
        }
        Place place{};
        std::memcpy(place.data(), &m_indexes[path][offsetOf(within, denseStrides(perFile)) * sizeof place],
                    sizeof place);
        return place;
    }

    fs::path m_folder;
    ZarrArray m_array;
    Shape m_chunk;
    std::mutex m_mutex;
    std::map<fs::path, std::string> m_indexes;
};

bool isNode(const fs::path& folder)
{
    std::error_code unreadable;
    return std::ranges::any_of(metadataFiles,
                               [&](const std::string& name) { return fs::exists(folder / name, unreadable); });
}

std::string metadataIn(const fs::path& file)
{
    if (!fs::exists(file))
        return "";
    if (fs::file_size(file) == 0 || fs::file_size(file) > largestMetadata)
        throw Error("{} is empty, or passes the limit of 64 MiB.", file.filename().string());
    return readFile(file);
}

struct Store : LabelledFile {
    Names withDoubtfulZeros;
};

/// Returns the folders within a group.
std::set<fs::path> addNode(const fs::path& folder, const std::string& path, Store& file)
{
    const ZarrNode node = fs::exists(folder / "zarr.json")
                              ? parseZarr3(metadataIn(folder / "zarr.json"))
                              : parseZarr2(metadataIn(folder / ".zarray"), metadataIn(folder / ".zattrs"));
    if (node.array) {
        const auto store = std::make_shared<ChunkStore>(folder, *node.array);
        const ElementType element = node.array->coding.element;
        file.arrays.push_back({path.empty() ? "data" : path, node.array->dimensions, node.attributes, element,
                               chunkedSource({element.scalar(), node.array->shape, store->chunk(), store->isCoded(),
                                              std::bind_front(&ChunkStore::fetch, store)})});
    }
    if (node.zeroIsDoubtful)
        file.withDoubtfulZeros.push_back(file.arrays.back().path);
    std::set<fs::path> children;
    if (!node.isGroup)
        return children;
    for (const auto& [name, attribute] : node.attributes)
        file.attributes[(fs::path(path) / name).string()] = attribute;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
        if (isNode(entry))
            children.insert(entry);
    return children;
}

void addTree(const fs::path& folder, const fs::path& path, Store& file)
{
    std::set<fs::path> children;
    try {
        if (std::distance(path.begin(), path.end()) > deepestZarrGroup)
            throw Error("Its groups nest deeper than the limit of {}.", deepestZarrGroup);
        children = addNode(folder, path.string(), file);
    } catch (const Error& error) {
        throw Error("{}{}", path.empty() ? "" : fmt::format("'{}': ", path.string()), error.what());
    }
    for (const fs::path& child : children)
        addTree(child, path / child.filename(), file);
}

/// A dimension's coordinate is in the array's own group, or else at the top.
void findCoordinates(LabelledFile& file)
{
    for (LabelledArray& array : file.arrays)
        for (std::string& name : array.dimensions)
            if (const std::string near = (fs::path(array.path).parent_path() / name).string(); file.find(near))
                name = near;
}

bool isZarr(const fs::path& path, std::string_view)
{
    return fs::is_directory(path) ? isNode(path) : contains(metadataFiles, path.filename().string());
}

/// A folder that holds a Zarr group or array of version 2 or 3, or the metadata file at its top.
Dataset readZarr(const fs::path& path)
{
    const fs::path folder = fs::is_directory(path) ? path : fs::absolute(path).parent_path();
    Store file{{.format = fs::exists(folder / "zarr.json") ? "Zarr 3" : "Zarr 2"}, {}};
    addTree(folder, {}, file);
    findCoordinates(file);
    Dataset dataset = interpret(file);
    if (!file.withDoubtfulZeros.empty())
        dataset.warnings.push_back(fmt::format("The fill value of {} is 0, and zeros count as data, unlike in xarray. "
                                               "If they are gaps, leave them out with --mask.",
                                               listed(file.withDoubtfulZeros)));
    return dataset;
}

} // namespace

Format zarrFormat()
{
    return {"Zarr", isZarr, readZarr};
}

} // namespace halocline
