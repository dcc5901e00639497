#pragma once

#include "compute/core/text.h"
#include "compute/field/box.h"

namespace halocline {

struct TextRow {
    Names cells;
    Index line = 0;
};

/// At most `most` rows of delimited text. A separator of ' ' stands for any run of blanks. Rows of empty cells are
/// dropped.
std::vector<TextRow> splitRows(std::string_view text, char separator, std::size_t most = std::string::npos);

Names columnOf(const std::vector<TextRow>& rows, std::size_t column);

} // namespace halocline
