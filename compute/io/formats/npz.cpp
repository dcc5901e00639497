#include "compute/core/error.h"
#include "compute/io/arrays/sources.h"
#include "compute/io/conventions/labelled.h"
#include "compute/io/formats/format.h"
#include "compute/io/formats/npy.h"

#include <libdeflate.h>
#include <mutex>
#include <zip.h>

namespace halocline {
namespace {

constexpr Index memberHeadBytes = 4096;
constexpr double mostDeflation = 1032;

/// An archive is for one thread at a time.
struct Archive {
    std::string name;
    std::unique_ptr<zip_t, decltype(&zip_discard)> zip{nullptr, zip_discard};
    std::mutex mutex;
};

/// A compressed member is inflated to a temporary file when more than its head is read.
class Member final : public Bytes {
public:
    Member(std::shared_ptr<Archive> archive, const zip_stat_t& entry)
        : m_archive(std::move(archive))
        , m_index(entry.index)
        , m_size(static_cast<Index>(entry.size))
        , m_checksum(entry.crc)
        , m_compressed(entry.comp_method != ZIP_CM_STORE)
    {
        if (static_cast<double>(entry.size) > static_cast<double>(entry.comp_size) * (m_compressed ? mostDeflation : 1))
            throw Error("'{}' promises more bytes than it can hold.", entry.name);
    }

    [[nodiscard]] Index size() const override { return m_size; }

    /// Call it once the header has been read. Any later read is of values, and so checks the member.
    void endHeader() { m_headerEnd = 0; }

    void read(Index offset, Index count, void* out) const override
    {
        const std::scoped_lock lock(m_archive->mutex);
        if (m_inflated)
            return m_inflated->read(offset, count, out);
        const bool needsCheck = !m_checked && offset + count > m_headerEnd;
        // The library checks a member that it inflates to the end.
        if (needsCheck && m_compressed)
            return (m_inflated = spilledBytes(std::bind_front(&Member::next, this, openAt(0).get())))
                ->read(offset, count, out);
        if (needsCheck)
            checkStored();
        if (next(openAt(offset).get(), out, count) != static_cast<std::size_t>(count))
            throw Error("{} is cut short or damaged.", m_archive->name);
    }

private:
    using File = std::unique_ptr<zip_file_t, decltype(&zip_fclose)>;

    [[nodiscard]] Error damage() const
    {
        return Error("{} is damaged: an array fails its checksum, or cannot be inflated.", m_archive->name);
    }

    std::size_t next(zip_file_t* file, void* block, std::size_t most) const
    {
        const zip_int64_t got = file ? zip_fread(file, block, most) : -1;
        return got >= 0 ? static_cast<std::size_t>(got) : throw damage();
    }

    [[nodiscard]] File openAt(Index offset) const
    {
        File file(zip_fopen_index(m_archive->zip.get(), m_index, 0), zip_fclose);
        std::string skipped(m_compressed ? offset : 0, '\0');
        const bool placed = m_compressed ? next(file.get(), skipped.data(), skipped.size()) == skipped.size()
                                         : file && zip_fseek(file.get(), offset, SEEK_SET) == 0;
        return placed ? std::move(file) : throw Error("{} is cut short or damaged.", m_archive->name);
    }

    /// The library's own checksum is several times slower than this one. It takes none if reading starts past 0.
    void checkStored() const
    {
        std::vector<char> block(std::min<Index>(m_size, Index{1} << 18));
        std::uint32_t sum = libdeflate_crc32(0, block.data(), next(openAt(0).get(), block.data(), 1));
        const File rest = openAt(1);
        while (const std::size_t got = next(rest.get(), block.data(), block.size()))
            sum = libdeflate_crc32(sum, block.data(), got);
        m_checked = sum == m_checksum;
        if (!m_checked)
            throw damage();
    }

    std::shared_ptr<Archive> m_archive;
    zip_uint64_t m_index;
    Index m_size;
    std::uint32_t m_checksum;
    bool m_compressed;
    Index m_headerEnd = memberHeadBytes;
    mutable BytesPtr m_inflated;
    mutable bool m_checked = false;
};

/// The numeric arrays of NumPy's savez and savez_compressed. Vectors named like `x` and `z` are coordinates.
Dataset readNpz(const std::filesystem::path& path)
{
    const auto archive = std::make_shared<Archive>(path.string());
    archive->zip.reset(zip_open(std::filesystem::absolute(path).c_str(), ZIP_RDONLY, nullptr));
    if (!archive->zip)
        throw Error("It is a ZIP archive that is cut short or damaged.");
    LabelledFile file{.format = "NumPy archive"};
    std::map<std::string, Variable> stored;
    Names others;
    zip_stat_t entry;
    for (zip_uint64_t index = 0; zip_stat_index(archive->zip.get(), index, 0, &entry) == 0; ++index) {
        const std::string name = entry.name;
        if (name.ends_with(".zarray") || name.ends_with("zarr.json"))
            throw Error("It is a zipped Zarr store. Unzip it, and open the folder.");
        const auto bytes = std::make_shared<Member>(archive, entry);
        if (!name.ends_with(".npy") || !holdsNumbers(*bytes)) {
            others.push_back(name);
            continue;
        }
        const Variable array = parseNpy(bytes, name.substr(0, name.size() - 4));
        bytes->endHeader();
        stored.try_emplace(array.path, array);
        file.arrays.push_back(
            {.path = array.name, .source = array.columnMajor ? transposedSource(array.source) : array.source});
    }
    Dataset dataset = interpret(file);
    for (Variable& variable : dataset.variables) {
        const Variable& original = stored.at(variable.path);
        variable.source = original.source;
        variable.columnMajor = original.columnMajor;
        variable.storedType = original.storedType;
    }
    if (!others.empty())
        dataset.notes.push_back(fmt::format("Not numeric arrays, so not listed: {}.", listed(others)));
    return dataset;
}

} // namespace

Format npzFormat()
{
    return {"NumPy .npz",
            [](const std::filesystem::path&, std::string_view head) { return head.starts_with("PK\3\4"); }, readNpz};
}

} // namespace halocline
