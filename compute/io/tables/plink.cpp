#include "compute/io/tables/plink.h"

#include "compute/core/error.h"
#include "compute/core/files.h"
#include "compute/io/tables/text_rows.h"

#include <algorithm>
#include <memory>

namespace halocline {
namespace {

std::filesystem::path beside(std::filesystem::path path, const char* extension)
{
    return path.replace_extension(extension);
}

std::vector<TextRow> plinkRows(const std::filesystem::path& path, const std::string& text)
{
    std::vector<TextRow> rows = splitRows(text, ' ');
    for (const TextRow& row : rows)
        if (row.cells.size() != 6)
            throw Error("Line {} of {} has {} fields, and PLINK writes 6.", row.line, path.string(), row.cells.size());
    return rows;
}

bool isCaseOrControl(const Names& cells)
{
    const auto isCode = [](const std::string& cell) { return contains({"0", "1", "2", "-9", "NA"}, cell); };
    return contains(cells, "2") && std::ranges::all_of(cells, isCode);
}

} // namespace

SampleTable readPlinkBed(const std::filesystem::path& path)
{
    return parsePlinkBed(path, readFile(path), readFile(beside(path, ".bim")), readFile(beside(path, ".fam")));
}

SampleTable parsePlinkBed(const std::filesystem::path& path, std::string bed, const std::string& bim,
                          const std::string& fam)
{
    const auto people = std::make_shared<std::vector<TextRow>>(plinkRows(beside(path, ".fam"), fam));
    const std::vector<TextRow> snps = plinkRows(beside(path, ".bim"), bim);
    const auto calls = std::make_shared<std::string>(std::move(bed));
    const Index stride = ceilDiv(std::ssize(*people), 4);
    if (!calls->starts_with("\x6c\x1b\x01"))
        throw Error("{} is not a PLINK .bed file in SNP-major order.", path.string());
    if (std::ssize(*calls) != 3 + stride * std::ssize(snps))
        throw Error("{} has {} bytes, and its {} samples and {} SNPs need {}.", path.string(), calls->size(),
                    people->size(), snps.size(), 3 + stride * std::ssize(snps));
    SampleTable table{
        .name = path.string(), .headings = {"FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE"}, .firstGenotype = 6};
    std::ranges::copy(columnOf(snps, 1), std::back_inserter(table.headings));
    table.chromosomes = columnOf(snps, 0);
    for (const TextRow& row : snps)
        table.positions.push_back(parseNumber(row.cells[3]).value_or(gap));
    for (const TextRow& row : *people)
        table.lines.push_back(row.line);
    table.column = [people, calls, stride, alleles = columnOf(snps, 4)](Index column) {
        Names cells = columnOf(*people, std::min<Index>(column, 5));
        for (Index person = 0; column >= 6 && person < std::ssize(cells); ++person) {
            const int code
                = static_cast<unsigned char>((*calls)[3 + (column - 6) * stride + person / 4]) >> (2 * (person % 4))
                  & 3;
            cells[person] = code == 1 ? "NA" : fmt::format("{}×{}", "2-10"[code], alleles[column - 6]);
        }
        return cells;
    };
    markPlinkMissing(table);
    return table;
}

void labelPlinkGenotypes(SampleTable& table)
{
    if (!join(table.headings, " ").starts_with("FID IID PAT MAT SEX PHENOTYPE "))
        return;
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

void markPlinkMissing(SampleTable& table)
{
    if (table.headings.size() < 3 || !table.headings[0].ends_with("FID") || table.headings[1] != "IID")
        return;
    const Index end = table.firstGenotype >= 0 ? table.firstGenotype : std::ssize(table.headings);
    table.column
        = [headings = Names(table.headings.begin(), table.headings.begin() + end), plain = table.column](Index column) {
              Names cells = plain(column);
              if (column < 2 || column >= std::ssize(headings))
                  return cells;
              const bool lacksZero
                  = (headings[column] == "SEX" || headings[column].starts_with("PHENO")) && isCaseOrControl(cells);
              for (std::string& cell : cells)
                  if (parseNumber(cell) == -9 || (lacksZero && cell == "0"))
                      cell = "NA";
              return cells;
          };
}

std::string alleleCountIn(const std::string& label)
{
    return label.substr(0, label.find("×"));
}

} // namespace halocline
