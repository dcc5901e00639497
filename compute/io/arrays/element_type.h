#pragma once

#include "compute/field/array_source.h"

#include <string>

namespace halocline {

/// How a file stores one number.
struct ElementType {
    char kind = 'f'; ///< As in NumPy: f, c, i, u or b.
    Index bytes = 8;
    bool bigEndian = false;

    /// Reads "<f4" or "float32". Throws Error for anything but a number.
    static ElementType parse(std::string_view text);

    [[nodiscard]] Scalar scalar() const;
    [[nodiscard]] std::string name() const;

    /// Whether the stored bytes are already those of `scalar()`.
    [[nodiscard]] bool isNative() const
    {
        return !bigEndian && (kind == 'f' || kind == 'c') && bytes == bytesOf(scalar());
    }

    /// Converts `count` elements to `scalar()`.
    void decode(const std::byte* stored, Index count, std::byte* out) const;
};

} // namespace halocline
