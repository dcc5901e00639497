#include "compute/io/tables/fsl_design.h"

#include "compute/core/error.h"
#include "compute/io/tables/text_rows.h"

#include <cmath>
#include <map>

namespace halocline {
namespace {

std::vector<double> numbersOfRow(const TextRow& row, const std::string& name)
{
    std::vector<double> numbers;
    for (const std::string& cell : row.cells) {
        numbers.push_back(parseNumber(cell).value_or(gap));
        if (!std::isfinite(numbers.back()))
            throw Error("Line {} of {} has '{}', and an FSL matrix holds only numbers.", row.line, name, cell);
    }
    return numbers;
}

} // namespace

FslMatrix FslMatrix::parse(std::string_view text, const std::string& name)
{
    if (text.find('\0') != std::string_view::npos)
        throw Error("{} is not text. An FSL matrix is, though a design's name ends in .mat.", name);
    FslMatrix matrix;
    std::map<std::string, std::string> header;
    for (const TextRow& row : splitRows(withoutByteOrderMark(text), ' ')) {
        if (row.cells[0].starts_with('/'))
            header[row.cells[0]] = trimmed(join({row.cells.begin() + 1, row.cells.end()}, " "));
        else if (row.cells[0].find_first_of("%#") != 0)
            matrix.rows.push_back(numbersOfRow(row, name));
        if (!matrix.rows.empty() && matrix.rows.back().size() != matrix.rows[0].size())
            throw Error("Line {} of {} has {} numbers, and its first row has {}.", row.line, name,
                        matrix.rows.back().size(), matrix.rows[0].size());
    }
    if (matrix.rows.empty())
        throw Error("{} has no rows of numbers.", name);
    for (const auto& [key, found] : {std::pair{"/NumWaves", std::ssize(matrix.rows[0])},
                                     {"/NumPoints", std::ssize(matrix.rows)},
                                     {"/NumContrasts", std::ssize(matrix.rows)}})
        if (header.contains(key) && parseInteger(header[key]) != found)
            throw Error("{} says {} {}, and its matrix has {}.", name, key, header[key], found);
    for (std::size_t number = 1; number <= matrix.rows.size(); ++number) {
        const std::string& given = header[fmt::format("/ContrastName{}", number)];
        matrix.rowNames.push_back(given.empty() ? std::to_string(number) : given);
    }
    return matrix;
}

} // namespace halocline
