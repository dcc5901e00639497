#include "compute/io/arrays/scratch_file.h"

#include "compute/core/error.h"

#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace halocline {
namespace {

/// It may not exist, which the first use then reports.
std::filesystem::path usualScratchFolder()
{
    const char* named = std::getenv("TMPDIR");
    return named && *named ? named : "/tmp";
}

} // namespace

ScratchFile::ScratchFile(std::string content, const std::filesystem::path& folder, Index size)
    : m_content(std::move(content))
    , m_inUsualFolder(folder.empty())
    , m_folder(folder.empty() ? usualScratchFolder() : folder)
    , m_size(size)
{
    std::string name = (m_folder / ".halocline-XXXXXX").string();
    m_file = boost::scope::unique_fd(mkostemp(name.data(), O_CLOEXEC));
    if (!m_file || unlink(name.c_str()) != 0 || ftruncate(m_file.get(), size) != 0)
        fail();
}

void ScratchFile::read(Index offset, Index count, void* out) const
{
    readFully(m_file.get(), m_content, offset, count, out);
}

void ScratchFile::write(Index offset, Index count, const void* bytes) const
{
    for (Index done = 0; done < count;) {
        const ssize_t written
            = pwrite(m_file.get(), static_cast<const char*>(bytes) + done, count - done, offset + done);
        if (written <= 0)
            fail();
        done += written;
    }
}

void ScratchFile::discard(Range range) const
{
    fallocate(m_file.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, range.begin, range.size());
}

void ScratchFile::fail() const
{
    throw Error("{} cannot be kept in {}: {}.{}", m_content, m_folder.string(), std::strerror(errno),
                m_inUsualFolder ? " TMPDIR can name another folder." : "");
}

} // namespace halocline
