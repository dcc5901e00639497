#include "compute/io/tables/sample_table.h"

#include "compute/core/files.h"
#include "compute/io/tables/plink.h"
#include "compute/io/tables/text_rows.h"

#include <algorithm>
#include <map>
#include <memory>

namespace halocline {
namespace {

/// The most common number of cells, and how many rows have it.
std::pair<std::size_t, std::size_t> usualWidth(const std::vector<TextRow>& rows)
{
    std::map<std::size_t, std::size_t> counts{{1, 0}};
    for (const TextRow& row : rows)
        ++counts[row.cells.size()];
    return *std::ranges::max_element(counts, {},
                                     [](const auto& entry) { return std::pair(entry.second, entry.first); });
}

/// As R's write.table saves a table: every row starts with its name, and the header has no cell for that.
bool lacksHeadingOfRowNames(const std::vector<TextRow>& rows)
{
    const auto isOneWider
        = [&](const TextRow& row) { return row.cells.size() == rows[0].cells.size() + 1 && !row.cells.back().empty(); };
    return rows.size() > 2 && rows[0].cells.size() > 1 && !rows[0].cells[0].starts_with('#')
           && std::all_of(rows.begin() + 1, rows.end(), isOneWider);
}

/// Commas come after semicolons, because they may be decimal marks.
char separatorOf(std::string_view text)
{
    for (const char separator : {'\t', ';', ',', '|', ' '}) {
        const std::vector<TextRow> rows = splitRows(text, separator, 200);
        const auto [width, count] = usualWidth(rows);
        if (width > 1 && (separator != ' ' || count == rows.size() || lacksHeadingOfRowNames(rows)))
            return separator;
    }
    return '\n';
}

std::size_t filledCells(const TextRow& row)
{
    return row.cells.size() - std::ranges::count(row.cells, "");
}

/// Drops titles and comments above the header, and columns that are empty throughout.
void tidy(std::vector<TextRow>& rows, const std::string& name)
{
    std::erase_if(rows, [&, width = usualWidth(rows).first](const TextRow& row) {
        return row.cells[0].starts_with('#') && row.cells.size() != width;
    });
    std::size_t width = usualWidth(rows).first;
    const auto fullest = filledCells(std::ranges::max(rows, {}, filledCells));
    const auto isHeader = [&](const TextRow& row) {
        return row.cells.size() >= width
               && filledCells(row)
                      >= std::min<std::size_t>(fullest, 2) - (fullest == 2 && row.cells[0].empty() ? 1 : 0);
    };
    const auto header = std::ranges::find_if(rows, isHeader);
    rows.erase(rows.begin(), header == rows.end() ? rows.begin() : header);
    width = std::max(width, rows[0].cells.size());
    for (TextRow& row : rows) {
        if (row.cells.size() > width && !join({row.cells.begin() + width, row.cells.end()}, "").empty())
            throw Error(
                "Line {} of {} has {} cells, and its header has {}. A cell that holds the separator needs quotes.",
                row.line, name, row.cells.size(), width);
        row.cells.resize(width);
    }
    for (std::size_t column = width; column-- > 0;)
        if (std::ranges::all_of(rows, [&](const TextRow& row) { return row.cells[column].empty(); }))
            for (TextRow& row : rows)
                row.cells.erase(row.cells.begin() + column);
}

/// A column with a header and a blank label has as many rows as one with neither, and every label would shift.
void refuseDoubtfulHeader(Names cells, const std::string& name)
{
    const std::string first = cells.front();
    std::ranges::sort(cells);
    if (std::ranges::count(cells, first) == 1 && std::ranges::adjacent_find(cells) != cells.end())
        throw Error("'{}' at the top of {} looks like a header, but then the table is a row short. Write NA for a "
                    "missing label, since empty "
                    "lines are skipped. If it is a label, add a header above it.",
                    first, name);
}

} // namespace

Index SampleTable::placeOf(const std::string& typed) const
{
    const std::string heading = composed(typed);
    auto found = std::ranges::find(headings, heading);
    if (found == headings.end())
        found = std::ranges::find(headings, lowerCase(heading), lowerCase);
    if (found == headings.end() && firstGenotype >= 0)
        found = std::ranges::find(headings, heading.substr(0, heading.rfind('_')));
    return found == headings.end() ? -1 : found - headings.begin();
}

Index SampleTable::find(const std::string& heading) const
{
    const Index place = placeOf(heading);
    if (place < 0)
        throw UsageError("{} has no column '{}'.{} Its columns are: {}.", name, heading, suggestion(heading, headings),
                         listed(headings));
    if (std::ranges::count(headings, headings[place]) > 1)
        throw Error("{} has more than one column named '{}'.", name, headings[place]);
    return place;
}

SampleTable parseTable(std::string_view text, const std::string& name, Index samples)
{
    if (text.find('\0') != std::string_view::npos)
        throw Error("{} is not UTF-8 text. Save it as CSV or TSV in UTF-8.", name);
    if (text.find("/NumWaves") != std::string_view::npos)
        throw Error("{} is an FSL design matrix, not a table of labels. Give it with --design, and its "
                    "contrasts with --contrasts.",
                    name);
    const std::string normalised = composed(withoutByteOrderMark(text));
    text = normalised;
    const char separator = separatorOf(text);
    const auto rows = std::make_shared<std::vector<TextRow>>(splitRows(text, separator));
    if (std::ranges::all_of(*rows, [](const TextRow& row) { return row.cells[0].starts_with('#'); }))
        throw Error("{} has no rows.", name);
    // With commas, such rows more likely hold a decimal comma each.
    if (separator != ',' && lacksHeadingOfRowNames(*rows))
        rows->front().cells.insert(rows->front().cells.begin(), "row");
    tidy(*rows, name);
    SampleTable table{name, {"group"}, {}, [rows](Index column) { return columnOf(*rows, column); }};
    if (rows->front().cells.size() > 1 || std::ssize(*rows) != samples) {
        table.headings = rows->front().cells;
        rows->erase(rows->begin());
    } else {
        refuseDoubtfulHeader(table.column(0), name);
    }
    for (const TextRow& row : *rows)
        table.lines.push_back(row.line);
    labelPlinkGenotypes(table);
    markPlinkMissing(table);
    return table;
}

SampleTable readSampleTable(const std::filesystem::path& path, Index samples)
{
    if (contains({".bed", ".bim", ".fam"}, path.extension().string()))
        return readPlinkBed(std::filesystem::path(path).replace_extension(".bed"));
    return parseTable(readFile(path), path.string(), samples);
}

} // namespace halocline
