#include "compute/io/arrays/bytes.h"

#include "compute/core/error.h"
#include "compute/io/arrays/scratch_file.h"

#include <boost/scope/unique_fd.hpp>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <map>
#include <mutex>

namespace halocline {
namespace {

class FileBytes final : public Bytes {
public:
    explicit FileBytes(const std::filesystem::path& path)
        : m_path(std::filesystem::absolute(path))
    {
        std::error_code failure;
        m_size = static_cast<Index>(std::filesystem::file_size(path, failure));
        if (failure)
            throw Error("{} cannot be read: {}.", path.string(), failure.message());
    }

    [[nodiscard]] Index size() const override { return m_size; }

    void read(Index offset, Index count, void* out) const override
    {
        const boost::scope::unique_fd file(open(m_path.c_str(), O_RDONLY | O_CLOEXEC));
        readFully(file.get(), m_path.string(), offset, count, out);
    }

private:
    std::filesystem::path m_path;
    Index m_size = 0;
};

/// One temporary file with no name, which holds all spilled data. So thousands of files take one descriptor.
class SpillFile {
public:
    /// It lasts while anything uses it.
    static std::shared_ptr<SpillFile> shared()
    {
        static std::mutex mutex;
        static std::weak_ptr<SpillFile> current;
        const std::scoped_lock lock(mutex);
        std::shared_ptr<SpillFile> file = current.lock();
        if (!file)
            current = file = std::make_shared<SpillFile>();
        return file;
    }

    /// Returns where the bytes lie.
    Range append(const char* bytes, Index count)
    {
        const Index begin = m_end.fetch_add(count);
        file.write(begin, count, bytes);
        return {begin, begin + count};
    }

    const ScratchFile file{"Its decompressed data"};

private:
    std::atomic<Index> m_end = 0;
};

class SpilledBytes final : public Bytes {
public:
    ~SpilledBytes() override
    {
        for (const auto& [end, place] : m_places)
            m_spill->file.discard(place);
    }

    void append(const char* bytes, Index count)
    {
        const Range place = m_spill->append(bytes, count);
        m_places[size() + count] = place;
    }

    [[nodiscard]] Index size() const override { return m_places.empty() ? 0 : m_places.rbegin()->first; }

    void read(Index offset, Index count, void* out) const override
    {
        require(static_cast<double>(offset), static_cast<double>(count));
        auto piece = m_places.upper_bound(offset);
        for (Index done = 0; done < count; ++piece) {
            const Index left = piece->first - (offset + done);
            const Index taken = std::min(left, count - done);
            m_spill->file.read(piece->second.end - left, taken, static_cast<char*>(out) + done);
            done += taken;
        }
    }

private:
    std::shared_ptr<SpillFile> m_spill = SpillFile::shared();
    std::map<Index, Range> m_places; ///< Where each piece lies in the file, by its end in the stream.
};

class MemoryBytes final : public Bytes {
public:
    explicit MemoryBytes(std::string content)
        : m_content(std::move(content))
    {
    }

    [[nodiscard]] Index size() const override { return std::ssize(m_content); }

    void read(Index offset, Index count, void* out) const override
    {
        require(static_cast<double>(offset), static_cast<double>(count));
        m_content.copy(static_cast<char*>(out), count, offset);
    }

private:
    std::string m_content;
};

} // namespace

void readFully(int file, const std::string& name, Index offset, Index count, void* out)
{
    for (Index done = 0; done < count;) {
        const ssize_t got = file >= 0 ? pread(file, static_cast<char*>(out) + done, count - done, offset + done) : -1;
        if (got <= 0)
            throw Error("{} cannot be read: {}.", name, got == 0 ? "it is cut short" : std::strerror(errno));
        done += got;
    }
}

std::string Bytes::text(Index offset, Index count) const
{
    require(static_cast<double>(offset), static_cast<double>(count));
    std::string content(count, '\0');
    read(offset, count, content.data());
    return content;
}

void Bytes::require(double offset, double count) const
{
    if (!(offset >= 0 && count >= 0 && offset + count <= static_cast<double>(size())))
        throw Error("It is cut short: its header promises {:.0f} bytes, and it holds {}.", offset + count, size());
}

BytesPtr fileBytes(const std::filesystem::path& path)
{
    return std::make_shared<FileBytes>(path);
}

BytesPtr spilledBytes(const std::function<std::size_t(void*, std::size_t)>& next)
{
    const auto bytes = std::make_shared<SpilledBytes>();
    std::vector<char> block(std::size_t{1} << 18);
    for (std::size_t got = 0; (got = next(block.data(), block.size())) > 0;)
        bytes->append(block.data(), static_cast<Index>(got));
    return bytes;
}

BytesPtr memoryBytes(std::string content)
{
    return std::make_shared<MemoryBytes>(std::move(content));
}

} // namespace halocline
