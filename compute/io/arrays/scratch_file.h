#pragma once

#include "compute/io/arrays/bytes.h"

#include <boost/scope/unique_fd.hpp>

namespace halocline {

/// A temporary file with no name, which goes when it is closed. Safe to use from several threads. Throws Error.
class ScratchFile final : public Bytes {
public:
    /// `content` names what it holds, for messages. With no folder, it lies in the one that TMPDIR names.
    explicit ScratchFile(std::string content, const std::filesystem::path& folder = {}, Index size = 0);

    /// As it was made. Writing past that makes the file longer.
    [[nodiscard]] Index size() const override { return m_size; }

    void read(Index offset, Index count, void* out) const override;
    void write(Index offset, Index count, const void* bytes) const;

    /// Gives the space back to the disk.
    void discard(Range range) const;

private:
    [[noreturn]] void fail() const;

    std::string m_content;
    bool m_inUsualFolder;
    std::filesystem::path m_folder;
    Index m_size;
    boost::scope::unique_fd m_file;
};

} // namespace halocline
