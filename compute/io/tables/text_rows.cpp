#include "compute/io/tables/text_rows.h"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

namespace halocline {

namespace {

/// Text that was pasted from the web often ends in a space that does not break.
std::string withoutPadding(const std::string& cell)
{
    return trimmed(boost::replace_all_copy(cell, "\u00a0", " "));
}

} // namespace

std::vector<TextRow> splitRows(std::string_view text, char separator, std::size_t most)
{
    std::vector<TextRow> rows;
    TextRow row{{""}, 1};
    Index line = 1;
    bool quoted = false;
    for (std::size_t i = 0; i <= text.size() && rows.size() < most; ++i) {
        const char letter = i < text.size() ? text[i] : '\n';
        const char next = i + 1 < text.size() ? text[i + 1] : '\0';
        const bool endsLine = letter == '\n' || (letter == '\r' && next != '\n');
        line += endsLine ? 1 : 0;
        if (letter == '"' && quoted && next == '"') {
            row.cells.back() += text[i++];
        } else if (letter == '"' && (quoted || trimmed(row.cells.back()).empty())) {
            quoted = !quoted;
        } else if (endsLine && (!quoted || i == text.size())) {
            std::ranges::transform(row.cells, row.cells.begin(), withoutPadding);
            if (separator == ' ')
                std::erase(row.cells, "");
            if (!join(row.cells, "").empty())
                rows.push_back(std::move(row));
            row = {{""}, line};
        } else if (!quoted && (letter == separator || (separator == ' ' && letter == '\t'))) {
            row.cells.emplace_back();
        } else {
            row.cells.back() += letter;
        }
    }
    return rows;
}

Names columnOf(const std::vector<TextRow>& rows, std::size_t column)
{
    Names cells;
    for (const TextRow& row : rows)
        cells.push_back(row.cells[column]);
    return cells;
}

} // namespace halocline
