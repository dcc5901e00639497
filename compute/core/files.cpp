#include "compute/core/files.h"

#include <unistd.h>

#include <atomic>
#include <cstring>
#include <mutex>
#include <set>

namespace halocline {
namespace {

namespace fs = std::filesystem;

std::mutex unfinishedMutex;
std::set<fs::path> unfinished;

/// A file that replaces another is no more open to others than that was.
void takeMode(const fs::path& replaced, const fs::path& fresh, fs::perms added)
{
    std::error_code absent;
    if (const fs::file_status old = fs::status(replaced, absent); fs::is_regular_file(old))
        fs::permissions(fresh, (old.permissions() & fs::perms::all) | added, absent);
}

/// Through any link, as writing in place would go, even if what it names does not exist yet.
fs::path placeOf(const fs::path& target)
{
    const fs::path place = fs::weakly_canonical(fs::absolute(target));
    return fs::is_symlink(place) ? placeOf(place.parent_path() / fs::read_symlink(place)) : place;
}

} // namespace

std::string readFile(const fs::path& path, std::size_t limit)
{
    std::error_code failure;
    const std::uintmax_t size = fs::file_size(path, failure);
    if (failure)
        throw Error("{} cannot be read: {}.", path.string(), failure.message());
    std::string content(std::min<std::uintmax_t>(size, limit), '\0');
    if (!std::ifstream(path, std::ios::binary).read(content.data(), std::ssize(content)))
        throw Error("{} cannot be read: {}.", path.string(), std::strerror(errno));
    return content;
}

void writeFile(const fs::path& path, std::string_view content)
{
    OutputFile file(path);
    file.stream([&](std::ostream& out) { out << content; });
    file.commit();
}

bool writeCacheFile(const fs::path& path, std::string_view content)
{
    try {
        fs::create_directories(path.parent_path());
        writeFile(path, content);
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

fs::path userFolder(const char* variable, const char* fallback)
{
    const char* base = std::getenv(variable);
    const char* home = std::getenv("HOME");
    return (base && *base ? fs::path(base) : fs::path(home ? home : ".") / fallback) / "halocline";
}

OutputFile::OutputFile(fs::path target)
    : m_target(std::move(target))
{
    static std::atomic<int> serial;
    m_path = placeOf(m_target).parent_path() / fmt::format(".halocline-{}-{}.part", getpid(), serial++);
    if (fs::is_other(m_target))
        throw Error("{} cannot be written: it is a pipe or a device, and not a file.", m_target.string());
    const std::scoped_lock lock(unfinishedMutex);
    const bool isFolder = fs::is_directory(m_target);
    errno = EISDIR;
    if (isFolder || !std::ofstream(m_path))
        fail();
    unfinished.insert(m_path);
    takeMode(m_target, m_path, fs::perms::owner_read | fs::perms::owner_write);
}

OutputFile::~OutputFile()
{
    const std::scoped_lock lock(unfinishedMutex);
    unlink(m_path.c_str());
    unfinished.erase(m_path);
}

void OutputFile::abandonAll()
{
    unfinishedMutex.lock();
    for (const fs::path& path : unfinished)
        unlink(path.c_str());
}

void OutputFile::commit()
{
    takeMode(m_target, m_path, fs::perms::none);
    if (std::rename(m_path.c_str(), placeOf(m_target).c_str()) != 0)
        fail();
}

void OutputFile::fail() const
{
    throw Error("{} cannot be written: {}.", m_target.string(), std::strerror(errno));
}

} // namespace halocline
