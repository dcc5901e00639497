#pragma once

#include "compute/field/box.h"

namespace halocline {

/// Rows of memory that will be read next. A loop of arithmetic fetches them a cache line at a time, so that memory is
/// not idle meanwhile.
struct Lookahead {
    const char* row = nullptr;
    Index rowBytes = 0;
    Index stride = 0;
    Index rows = 0;
    Index offset = 0;

    template <Index lines = 1>
    [[gnu::always_inline]] void step()
    {
        if (rows == 0)
            return;
        for (Index line = 0; line < lines; ++line)
            __builtin_prefetch(row + offset + 64 * line, 0, 2);
        offset += 64 * lines;
        // A row may start inside a cache line, and so end in one more.
        if (offset >= rowBytes + 64) {
            offset = 0;
            row += stride;
            --rows;
        }
    }
};

} // namespace halocline
