#include "compute/field/dates.h"

#include "compute/core/text.h"
#include "compute/field/units.h"

#include <fmt/chrono.h>

#include <array>
#include <chrono>
#include <cmath>
#include <map>

namespace halocline {
namespace {

constexpr std::string_view since = " since ";

std::optional<double> secondsIn(const std::string& unit)
{
    static const std::map<std::string, double> seconds{{"s", 1}, {"min", 60}, {"h", 3600}, {"day", 86400}};
    const auto found = seconds.find(Units(lowerCase(unit)).text());
    return found == seconds.end() ? std::nullopt : std::optional(found->second);
}

/// Reads "1900-1-1", with or without a time. An offset from UTC, or the name of another calendar, is not understood.
std::optional<double> parseDate(std::string_view text)
{
    std::array<double, 6> parts{};
    std::size_t count = 0;
    for (const std::string& word : split(text, "-:T Z_")) {
        const auto number = parseNumber(word);
        if (word.empty() || word == "U" || word == "C" || (count == parts.size() && number == 0.0))
            continue;
        if (!number || count == parts.size() || !(std::abs(*number) < 30000))
            return std::nullopt;
        parts[count++] = *number;
    }
    using namespace std::chrono;
    const year_month_day date{year(static_cast<int>(parts[0])), month(static_cast<unsigned>(parts[1])),
                              day(static_cast<unsigned>(parts[2]))};
    if (!date.ok())
        return std::nullopt;
    return 86400.0 * static_cast<double>(sys_days(date).time_since_epoch().count()) + 3600 * parts[3] + 60 * parts[4]
           + parts[5];
}

} // namespace

std::optional<TimeUnits> TimeUnits::parse(std::string_view units)
{
    const auto at = units.find(since);
    if (at == std::string_view::npos)
        return std::nullopt;
    const auto scale = secondsIn(intervalUnits(units));
    const auto epoch = parseDate(units.substr(at + since.size()));
    return scale && epoch ? std::optional(TimeUnits{*scale, *epoch}) : std::nullopt;
}

std::string intervalUnits(std::string_view units)
{
    return std::string(units.substr(0, units.find(since)));
}

std::string formatCoordinate(double value, std::string_view units)
{
    const auto time = TimeUnits::parse(units);
    if (time && std::abs(time->secondsSince1970(value)) < 1e11) {
        const std::chrono::sys_seconds when{std::chrono::seconds(std::llround(time->secondsSince1970(value)))};
        const std::string text = fmt::format("{:%Y-%m-%d %H:%M:%S}", when);
        return text.ends_with(":00") ? text.substr(0, text.size() - 3) : text;
    }
    const std::string symbol = Units(intervalUnits(units)).pretty();
    if (symbol == "s" && std::abs(value) >= 3600)
        return fmt::format("{:.4g} h", value / 3600);
    return trimmed(fmt::format("{:.{}g} {}", value, std::abs(value) < 100 ? 4 : 7, symbol));
}

} // namespace halocline
