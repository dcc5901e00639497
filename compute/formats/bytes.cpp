#include "compute/formats/bytes.h"

#include "compute/core/error.h"

#include <boost/scope/unique_fd.hpp>
#include <fcntl.h>
#include <unistd.h>

#include <cstring>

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
        for (Index done = 0; done < count;) {
            const ssize_t got
                = file ? pread(file.get(), static_cast<char*>(out) + done, count - done, offset + done) : -1;
            if (got <= 0)
                throw Error("{} cannot be read: {}.", m_path.string(),
                            got == 0 ? "it is cut short" : std::strerror(errno));
            done += got;
        }
    }

private:
    std::filesystem::path m_path;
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

BytesPtr memoryBytes(std::string content)
{
    return std::make_shared<MemoryBytes>(std::move(content));
}

} // namespace halocline
