#include "compute/statistics/cells.h"

#include "compute/core/error.h"
#include "compute/field/box.h"

#include <boost/algorithm/string/erase.hpp>

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

bool isDigits(std::string_view text)
{
    return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

/// The number, if `separator` parts its whole digits into threes.
std::optional<double> groupedNumber(const std::string& cell, char separator)
{
    const std::size_t start = cell.starts_with('-') ? 1 : 0;
    const std::size_t decimals = cell.find_first_of(separator == ',' ? "." : separator == '.' ? "," : ".,");
    const Names groups = split(cell.substr(start, decimals - start), std::string(1, separator));
    const auto isThree = [](const std::string& group) { return group.size() == 3 && isDigits(group); };
    if (groups.size() < 2 || !isDigits(groups[0]) || groups[0].size() > 3 || groups[0][0] == '0'
        || !std::all_of(groups.begin() + 1, groups.end(), isThree))
        return std::nullopt;
    return numberIn(boost::erase_all_copy(cell, std::string(1, separator)));
}

/// Spreadsheets also part thousands by apostrophes, and by spaces that do not break.
std::string withPlainSpaces(std::string cell)
{
    for (const std::string_view mark : {"'", "’", "\u00a0", "\u202f", "\u2009"})
        for (auto found = cell.find(mark); found != std::string::npos; found = cell.find(mark))
            cell.replace(found, mark.size(), " ");
    return cell;
}

/// The separator of thousands that some cell proves, or 0.
char provenSeparator(const Names& cells)
{
    for (const char separator : {',', '.', ' '})
        for (const std::string& cell : cells)
            if (!numberIn(cell) && groupedNumber(cell, separator))
                return separator;
    const auto hasPoint = [](const std::string& cell) { return cell.find('.') != std::string::npos; };
    const auto isGrouped = [](const std::string& cell) { return groupedNumber(cell, ',').has_value(); };
    return std::ranges::any_of(cells, hasPoint) && std::ranges::any_of(cells, isGrouped) ? ',' : '\0';
}

/// 1,234 is a thousand and more, or one and a bit. Beside 987 that changes the result, and alone only its units.
void checkDoubtfulCommas(const std::string& name, const Names& cells, Names& warnings)
{
    Names withCommas = cells;
    std::erase_if(withCommas, [](const std::string& cell) { return cell.find(',') == std::string::npos; });
    const auto isGrouped = [](const std::string& cell) { return groupedNumber(cell, ',').has_value(); };
    if (withCommas.empty() || !std::ranges::all_of(withCommas, isGrouped))
        return;
    if (withCommas.size() < cells.size())
        throw Error("In column '{}', the comma of '{}' may be a thousands separator or a decimal comma. Save the "
                    "column without thousands separators, or with decimal points.",
                    name, withCommas[0]);
    addOnce(warnings,
            fmt::format("In column '{}', the comma of '{}' is read as a decimal comma. If it is a thousands separator, "
                        "the column's slope is per thousand.",
                        name, withCommas[0]));
}

/// Such a number stands for "missing" in many files, but only where it lies far from all the others.
void warnOfMissingCodes(const std::string& name, const std::vector<double>& numbers, Names& warnings)
{
    for (const double code : {-9, -99, -999, -9999, 999, 9999}) {
        const auto isNear
            = [&](double number) { return number != code && (code < 0 ? number < 0 : number > code / 5); };
        if (std::ranges::count(numbers, code) > 0 && std::ranges::none_of(numbers, isNear))
            addOnce(warnings,
                    fmt::format("Column '{}' holds {:g}, which is taken as a number. If it means that a value "
                                "is missing, write NA.",
                                name, code));
    }
}

} // namespace

bool isMissing(const std::string& cell)
{
    static const Names marks{"", "na", "n/a", "#n/a", "<na>", "nan", "null", ".", "?"};
    return contains(marks, lowerCase(cell));
}

std::optional<double> numberIn(std::string cell)
{
    std::ranges::replace(cell, ',', '.');
    const auto number = parseNumber(cell);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::vector<double>> numbersIn(const std::string& name, const Names& cells, Names& warnings)
{
    Names present;
    for (const std::string& cell : cells)
        if (!isMissing(cell))
            present.push_back(withPlainSpaces(cell));
    const char separator = provenSeparator(present);
    const auto read = [separator](const std::string& cell) {
        const auto grouped = separator != 0 ? groupedNumber(cell, separator) : std::nullopt;
        return grouped ? grouped : numberIn(cell);
    };
    const auto isNumber = [&](const std::string& cell) { return read(cell).has_value(); };
    if (std::ranges::none_of(present, isNumber))
        return std::nullopt;
    if (const auto word = std::ranges::find_if_not(present, isNumber); word != present.end())
        throw Error("Column '{0}' holds both numbers and text, such as '{1}'. Make it all numbers, or take it as "
                    "labels with factor({0}).",
                    name, *word);
    if (separator == 0)
        checkDoubtfulCommas(name, present, warnings);
    std::vector<double> numbers;
    for (auto next = present.begin(); const std::string& cell : cells)
        numbers.push_back(isMissing(cell) ? gap : *read(*next++));
    warnOfMissingCodes(name, numbers, warnings);
    return numbers;
}

} // namespace halocline
