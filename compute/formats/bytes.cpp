#include "compute/formats/bytes.h"

#include "compute/core/error.h"

#include <boost/scope/unique_fd.hpp>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace halocline {
namespace {

void readFully(int file, const std::string& name, Index offset, Index count, void* out)
{
    for (Index done = 0; done < count;) {
        const ssize_t got = file >= 0 ? pread(file, static_cast<char*>(out) + done, count - done, offset + done) : -1;
        if (got <= 0)
            throw Error("{} cannot be read: {}.", name, got == 0 ? "it is cut short" : std::strerror(errno));
        done += got;
    }
}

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

class SpilledBytes final : public Bytes {
public:
    explicit SpilledBytes(const std::function<std::size_t(void*, std::size_t)>& next)
    {
        const std::filesystem::path folder = std::filesystem::temp_directory_path();
        std::string name = (folder / "halocline-XXXXXX").string();
        m_file = boost::scope::unique_fd(mkostemp(name.data(), O_CLOEXEC));
        bool good = m_file && unlink(name.c_str()) == 0;
        std::vector<char> block(std::size_t{1} << 18);
        for (std::size_t got = 0; good && (got = next(block.data(), block.size())) > 0;
             m_size += static_cast<Index>(got))
            good = write(m_file.get(), block.data(), got) == static_cast<ssize_t>(got);
        if (!good)
            throw Error("{} has no room for its decompressed data. Set TMPDIR to another folder.", folder.string());
    }

    [[nodiscard]] Index size() const override { return m_size; }

    void read(Index offset, Index count, void* out) const override
    {
        readFully(m_file.get(), "A decompressed array", offset, count, out);
    }

private:
    boost::scope::unique_fd m_file;
    Index m_size = 0;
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
    return std::make_shared<SpilledBytes>(next);
}

BytesPtr memoryBytes(std::string content)
{
    return std::make_shared<MemoryBytes>(std::move(content));
}

} // namespace halocline
