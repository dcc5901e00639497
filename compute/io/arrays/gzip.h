#pragma once

#include "compute/core/files.h"
#include "compute/field/array_source.h"
#include "compute/io/arrays/bytes.h"

namespace halocline {

/// At most `limit` bytes of a file's content, inflated if it is gzipped. Throws Error if the stream is damaged.
std::string readInflated(const std::filesystem::path& path, std::size_t limit = std::string::npos);

/// All of it, in a temporary file.
BytesPtr inflatedBytes(const std::filesystem::path& path);

using PutBytes = std::function<void(std::string_view)>;

/// Writes what `content` puts, gzipped if the target's name ends in .gz.
void writeDeflated(OutputFile& file, const std::function<void(const PutBytes&)>& content);

} // namespace halocline
