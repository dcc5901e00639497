#pragma once

#include "compute/field/box.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace halocline {

/// Random access to the bytes of a file, or of memory. Safe to read from several threads. Throws Error.
class Bytes {
public:
    virtual ~Bytes() = default;

    [[nodiscard]] virtual Index size() const = 0;

    /// Never pads: bytes past the end are an error.
    virtual void read(Index offset, Index count, void* out) const = 0;

    [[nodiscard]] std::string text(Index offset, Index count) const;

    /// Throws unless `count` bytes exist at `offset`. Takes doubles, so that a hostile header cannot overflow it.
    void require(double offset, double count) const;
};

using BytesPtr = std::shared_ptr<const Bytes>;

/// Holds no descriptor between reads, so thousands of files can be open as one dataset.
BytesPtr fileBytes(const std::filesystem::path& path);
BytesPtr memoryBytes(std::string content);

/// Reads from a descriptor, or throws an Error about `name`.
void readFully(int file, const std::string& name, Index offset, Index count, void* out);
/// Keeps a stream in a temporary file that has no name, so that decompressed data take no memory. `next` fills a
/// block, and returns the bytes that it gave, or 0 at the end.
BytesPtr spilledBytes(const std::function<std::size_t(void* block, std::size_t most)>& next);

} // namespace halocline
