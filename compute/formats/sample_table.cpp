#include "compute/formats/sample_table.h"

#include "compute/core/files.h"

#include <algorithm>
#include <map>
#include <memory>

namespace halocline {
namespace {

struct Row {
    Names cells;
    Index line = 0;
};

/// A separator of ' ' stands for any run of blanks. Rows of empty cells are dropped.
std::vector<Row> splitRows(std::string_view text, char separator, std::size_t most = std::string::npos)
{
    std::vector<Row> rows;
    Row row{{""}, 1};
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
            std::ranges::transform(row.cells, row.cells.begin(), trimmed);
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

/// The most common number of cells, and how many rows have it.
std::pair<std::size_t, std::size_t> usualWidth(const std::vector<Row>& rows)
{
    std::map<std::size_t, std::size_t> counts{{1, 0}};
    for (const Row& row : rows)
        ++counts[row.cells.size()];
    return *std::ranges::max_element(counts, {},
                                     [](const auto& entry) { return std::pair(entry.second, entry.first); });
}

/// Commas come after semicolons, because they may be decimal marks.
char separatorOf(std::string_view text)
{
    for (const char separator : {'\t', ';', ',', '|', ' '}) {
        const std::vector<Row> rows = splitRows(text, separator, 200);
        const auto [width, count] = usualWidth(rows);
        if (width > 1 && (separator != ' ' || count == rows.size()))
            return separator;
    }
    return '\n';
}

std::size_t filledCells(const Row& row)
{
    return row.cells.size() - std::ranges::count(row.cells, "");
}

/// Drops titles and comments above the header, and columns that are empty throughout.
void tidy(std::vector<Row>& rows, const std::string& name)
{
    std::erase_if(rows, [&, width = usualWidth(rows).first](const Row& row) {
        return row.cells[0].starts_with('#') && row.cells.size() != width;
    });
    std::size_t width = usualWidth(rows).first;
    const auto fullest = filledCells(std::ranges::max(rows, {}, filledCells));
    const auto isHeader = [&](const Row& row) {
        return row.cells.size() >= width
               && filledCells(row)
                      >= std::min<std::size_t>(fullest, 2) - (fullest == 2 && row.cells[0].empty() ? 1 : 0);
    };
    const auto header = std::ranges::find_if(rows, isHeader);
    rows.erase(rows.begin(), header == rows.end() ? rows.begin() : header);
    width = std::max(width, rows[0].cells.size());
    for (Row& row : rows) {
        if (row.cells.size() > width && !join({row.cells.begin() + width, row.cells.end()}, "").empty())
            throw Error(
                "Line {} of {} has {} cells, and its header has {}. A cell that holds the separator needs quotes.",
                row.line, name, row.cells.size(), width);
        row.cells.resize(width);
    }
    for (std::size_t column = width; column-- > 0;)
        if (std::ranges::all_of(rows, [&](const Row& row) { return row.cells[column].empty(); }))
            for (Row& row : rows)
                row.cells.erase(row.cells.begin() + column);
}

Names plinkColumn(const std::vector<Row>& rows, std::size_t column)
{
    Names cells;
    for (const Row& row : rows)
        cells.push_back(row.cells[column]);
    return cells;
}

std::vector<Row> plinkRows(std::filesystem::path path, const char* extension)
{
    std::vector<Row> rows = splitRows(readFile(path.replace_extension(extension)), ' ');
    for (const Row& row : rows)
        if (row.cells.size() != 6)
            throw Error("Line {} of {} has {} fields, and PLINK writes 6.", row.line, path.string(), row.cells.size());
    return rows;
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

/// A .raw file names each SNP with its counted allele, as "rs1_A", and holds that allele's count.
void labelGenotypes(SampleTable& table)
{
    table.firstGenotype = 6;
    Names alleles(table.headings.size());
    for (std::size_t column = 6; column < alleles.size(); ++column) {
        std::string& heading = table.headings[column];
        const auto mark = std::min(heading.rfind('_'), heading.size());
        alleles[column] = heading.substr(std::min(mark + 1, heading.size()));
        heading.resize(mark);
    }
    table.column = [alleles, plain = table.column](Index column) {
        Names cells = plain(column);
        for (std::string& cell : cells)
            cell += column >= 6 && parseInteger(cell) ? "×" + alleles[column] : "";
        return cells;
    };
}

} // namespace

Index SampleTable::find(const std::string& heading) const
{
    auto found = std::ranges::find(headings, heading);
    if (found == headings.end())
        found = std::ranges::find(headings, lowerCase(heading), lowerCase);
    if (found == headings.end() && firstGenotype >= 0)
        found = std::ranges::find(headings, heading.substr(0, heading.rfind('_')));
    if (found == headings.end())
        throw UsageError("{} has no column '{}'.{} Its columns are: {}.", name, heading, suggestion(heading, headings),
                         listed(headings));
    if (std::ranges::count(headings, *found) > 1)
        throw Error("{} has more than one column named '{}'.", name, *found);
    return found - headings.begin();
}

SampleTable parseTable(std::string_view text, const std::string& name, Index samples)
{
    if (text.find('\0') != std::string_view::npos)
        throw Error("{} is not UTF-8 text. Save it as CSV or TSV in UTF-8.", name);
    if (text.find("/NumWaves") != std::string_view::npos)
        throw Error("{} is an FSL design matrix, not a table of labels. Give a table with a column of group labels, "
                    "and name its covariates with --covariate.",
                    name);
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    const auto rows = std::make_shared<std::vector<Row>>(splitRows(text, separatorOf(text)));
    if (std::ranges::all_of(*rows, [](const Row& row) { return row.cells[0].starts_with('#'); }))
        throw Error("{} has no rows.", name);
    tidy(*rows, name);
    SampleTable table{name, {"group"}, {}, [rows](Index column) { return plinkColumn(*rows, column); }};
    if (rows->front().cells.size() > 1 || std::ssize(*rows) != samples) {
        table.headings = rows->front().cells;
        rows->erase(rows->begin());
    } else {
        refuseDoubtfulHeader(table.column(0), name);
    }
    for (const Row& row : *rows)
        table.lines.push_back(row.line);
    if (join(table.headings, " ").starts_with("FID IID PAT MAT SEX PHENOTYPE "))
        labelGenotypes(table);
    return table;
}

SampleTable readPlinkBed(const std::filesystem::path& path)
{
    const auto people = std::make_shared<std::vector<Row>>(plinkRows(path, ".fam"));
    const std::vector<Row> snps = plinkRows(path, ".bim");
    const auto calls = std::make_shared<std::string>(readFile(path));
    const Index stride = ceilDiv(std::ssize(*people), 4);
    if (!calls->starts_with("\x6c\x1b\x01"))
        throw Error("{} is not a PLINK .bed file in SNP-major order.", path.string());
    if (std::ssize(*calls) != 3 + stride * std::ssize(snps))
        throw Error("{} has {} bytes, and its {} samples and {} SNPs need {}.", path.string(), calls->size(),
                    people->size(), snps.size(), 3 + stride * std::ssize(snps));
    SampleTable table{
        .name = path.string(), .headings = {"FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"}, .firstGenotype = 6};
    std::ranges::copy(plinkColumn(snps, 1), std::back_inserter(table.headings));
    for (const Row& row : *people)
        table.lines.push_back(row.line);
    table.column = [people, calls, stride, alleles = plinkColumn(snps, 4)](Index column) {
        Names cells = plinkColumn(*people, std::min<Index>(column, 5));
        for (Index person = 0; column >= 6 && person < std::ssize(cells); ++person) {
            const int code
                = static_cast<unsigned char>((*calls)[3 + (column - 6) * stride + person / 4]) >> (2 * (person % 4))
                  & 3;
            cells[person] = code == 1 ? "NA" : fmt::format("{}×{}", "2-10"[code], alleles[column - 6]);
        }
        return cells;
    };
    return table;
}

SampleTable readSampleTable(const std::filesystem::path& path, Index samples)
{
    if (contains({".bed", ".bim", ".fam"}, path.extension().string()))
        return readPlinkBed(std::filesystem::path(path).replace_extension(".bed"));
    return parseTable(readFile(path), path.string(), samples);
}

} // namespace halocline
