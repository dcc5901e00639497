#pragma once

#include "compute/core/error.h"

#include <filesystem>
#include <fstream>

namespace halocline {

/// At most `limit` bytes from the start of a file. Throws Error.
std::string readFile(const std::filesystem::path& path, std::size_t limit = std::string::npos);

/// Whole or not at all. Throws Error.
void writeFile(const std::filesystem::path& path, std::string_view content);

/// Likewise, and makes its folder. Returns whether it could, since a cache is never worth an error.
bool writeCacheFile(const std::filesystem::path& path, std::string_view content);

/// Whether it is one of the ._ files that macOS leaves beside others on foreign disks.
inline bool isAppleDouble(const std::filesystem::path& path)
{
    return path.filename().string().starts_with("._");
}

/// Halocline's folder under an XDG base directory, or under `fallback` in the home folder.
std::filesystem::path userFolder(const char* variable, const char* fallback);

/// A file that appears whole or not at all. It is written under a hidden name beside its target, which `commit`
/// renames and the destructor removes.
class OutputFile {
public:
    /// Throws Error if the folder cannot be written.
    explicit OutputFile(std::filesystem::path target);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    [[nodiscard]] const std::filesystem::path& target() const { return m_target; }

    /// Where to write.
    [[nodiscard]] const std::filesystem::path& path() const { return m_path; }

    /// Calls `write` with a stream on `path()`, and checks that all of it reached the file.
    template <class Write>
    void stream(Write write)
    {
        std::ofstream out(m_path, std::ios::binary);
        write(out);
        out.close();
        if (!out)
            fail();
    }

    void commit();

    /// Removes every unfinished file, and blocks all later ones. For a process that is about to end.
    static void abandonAll();

    /// Throws an Error that names the target, and the cause in errno.
    [[noreturn]] void fail() const;

private:
    std::filesystem::path m_target;
    std::filesystem::path m_path;
};

} // namespace halocline
