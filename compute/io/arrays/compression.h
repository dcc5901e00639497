#pragma once

#include "compute/field/array_source.h"
#include "compute/io/arrays/element_type.h"

#include <string_view>

namespace halocline {

enum class Compressor { None, Zlib, Gzip, Zstd, Blosc };

/// How a chunk of numbers became bytes.
struct ChunkCoding {
    ElementType element;
    Shape shape;
    Compressor compressor = Compressor::None;
    bool shuffled = false; ///< The first bytes of all elements come first, and so on.

    /// Throws Error unless the bytes decode to exactly this shape.
    [[nodiscard]] SourcePtr decode(std::string_view stored) const;
};

} // namespace halocline
