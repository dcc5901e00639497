#include "compute/core/text.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace halocline {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

template <class Number>
std::optional<Number> parse(std::string_view text)
{
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    Number value{};
    const char* const last = std::to_address(text.end());
    const auto [end, status] = std::from_chars(std::to_address(text.begin()), last, value);
    return status == std::errc{} && end == last ? std::optional(value) : std::nullopt;
}

} // namespace

std::string trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return std::string(text.substr(first, text.find_last_not_of(blanks) - first + 1));
}

std::string lowerCase(std::string_view text)
{
    return boost::to_lower_copy(std::string(text), std::locale::classic());
}

Names split(std::string_view text, std::string_view separators)
{
    Names parts;
    boost::split(parts, text, boost::is_any_of(separators));
    std::ranges::transform(parts, parts.begin(), trimmed);
    return parts;
}

std::string join(const Names& parts, std::string_view separator)
{
    return fmt::to_string(fmt::join(parts, separator));
}

std::string listed(const Names& names, std::size_t most)
{
    if (names.size() <= most)
        return names.empty() ? "none" : join(names);
    return andMore(join({names.begin(), names.begin() + most}), names.size() - most + 1);
}

std::string andMore(const std::string& first, std::size_t count)
{
    return count > 1 ? fmt::format("{} and {} more", first, count - 1) : first;
}

void addOnce(Names& names, const std::string& name)
{
    if (!contains(names, name))
        names.push_back(name);
}

std::string composed(std::string_view text)
{
    UErrorCode status = U_ZERO_ERROR;
    std::string result;
    icu::StringByteSink sink(&result);
    icu::Normalizer2::getNFCInstance(status)->normalizeUTF8(0, text, sink, nullptr, status);
    return result;
}

std::string_view withoutByteOrderMark(std::string_view text)
{
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

bool contains(const Names& names, std::string_view name)
{
    return std::ranges::find(names, name) != names.end();
}

std::string suggestion(std::string_view name, const Names& candidates)
{
    const std::string wanted = lowerCase(name);
    const auto distance = [&](const std::string& candidate) { return editDistance(wanted, lowerCase(candidate)); };
    const auto nearest = std::ranges::min_element(candidates, {}, distance);
    if (nearest == candidates.end() || distance(*nearest) > name.size() / 2)
        return {};
    return fmt::format(" Did you mean '{}'?", *nearest);
}

std::optional<double> parseNumber(std::string_view text)
{
    return parse<double>(text);
}

std::optional<std::int64_t> parseInteger(std::string_view text)
{
    return parse<std::int64_t>(text);
}

std::optional<std::int64_t> parseBytes(std::string_view text)
{
    const std::string lower = lowerCase(text);
    const auto unitAt = std::min(lower.find_first_of("kmgtb"), lower.size());
    const auto number = parseNumber(trimmed(lower.substr(0, unitAt)));
    const auto power = unitAt == lower.size() ? 0 : std::string_view("bkmgt").find(lower[unitAt]);
    if (!number || !contains({"", "b", "ib"}, lower.substr(std::min(unitAt + 1, lower.size()))))
        return std::nullopt;
    const double bytes = std::ldexp(*number, 10 * static_cast<int>(power));
    return bytes >= 1 && bytes < 1e18 ? std::optional(static_cast<std::int64_t>(bytes)) : std::nullopt;
}

std::string formatBytes(double bytes)
{
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB"};
    std::size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < units.size(); ++unit)
        bytes /= 1024;
    return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, units[unit]);
}

std::string superscript(std::string_view number)
{
    constexpr std::array digits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string raised;
    for (const char letter : number)
        raised += letter == '-' ? "⁻" : letter >= '0' && letter <= '9' ? digits[letter - '0'] : "˙";
    return raised;
}

} // namespace halocline
