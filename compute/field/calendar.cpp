#include "compute/field/calendar.h"

#include "compute/core/text.h"

#include <algorithm>
#include <array>
#include <map>

namespace halocline {
namespace {

using Days = std::int64_t;

constexpr std::array calendarNames{
    "standard", "proleptic_gregorian", "julian", "utc", "tai", "noleap", "all_leap", "360_day", "none"};
constexpr Date lastJulianDay{1582, 10, 4};
constexpr Date firstGregorianDay{1582, 10, 15};

std::int64_t floorDiv(std::int64_t a, std::int64_t b)
{
    return a / b - (a % b < 0 ? 1 : 0);
}

/// The first day of a year, on a calendar that has one rule throughout.
Days startOfYear(std::int64_t year, Calendar rule)
{
    const std::int64_t before = year - 1;
    switch (rule) {
    case Calendar::NoLeap: return 365 * (year - 1970);
    case Calendar::AllLeap: return 366 * (year - 1970);
    case Calendar::Days360: return 360 * (year - 1970);
    case Calendar::Julian: return 365 * before + floorDiv(before, 4) - 719164;
    default: return 365 * before + floorDiv(before, 4) - floorDiv(before, 100) + floorDiv(before, 400) - 719162;
    }
}

int lengthOfMonth(std::int64_t year, int month, Calendar rule)
{
    constexpr std::array usual{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (rule == Calendar::Days360)
        return 30;
    const bool isLeap = startOfYear(year + 1, rule) - startOfYear(year, rule) == 366;
    return month == 2 && isLeap ? 29 : usual[month - 1];
}

/// The standard calendar has no year 0. Files that name it count as MATLAB does, by the Gregorian rule.
bool isJulianPart(Date date, Calendar calendar)
{
    return calendar == Calendar::Standard && date.year > 0 && date <= lastJulianDay;
}

Date dateByRule(Days number, Calendar rule)
{
    Date date{1970 + floorDiv(number, 365)};
    while (startOfYear(date.year, rule) > number)
        --date.year;
    while (startOfYear(date.year + 1, rule) <= number)
        ++date.year;
    Days left = number - startOfYear(date.year, rule);
    while (left >= lengthOfMonth(date.year, date.month, rule))
        left -= lengthOfMonth(date.year, date.month++, rule);
    date.day += static_cast<int>(left);
    return date;
}

} // namespace

std::optional<Calendar> calendarNamed(std::string_view name)
{
    static const std::map<std::string, Calendar> aliases{
        {"", Calendar::Standard},        {"gregorian", Calendar::Standard},
        {"365_day", Calendar::NoLeap},   {"no_leap", Calendar::NoLeap},
        {"365_days", Calendar::NoLeap},  {"365", Calendar::NoLeap},
        {"366_day", Calendar::AllLeap},  {"360", Calendar::Days360},
        {"360_days", Calendar::Days360}, {"thirty_day_months", Calendar::Days360}};
    const std::string lower = lowerCase(name);
    if (const auto* const found = std::ranges::find(calendarNames, lower); found != calendarNames.end())
        return static_cast<Calendar>(found - calendarNames.begin());
    return aliases.contains(lower) ? std::optional(aliases.at(lower)) : std::nullopt;
}

std::string nameOf(Calendar calendar)
{
    return calendarNames[static_cast<std::size_t>(calendar)];
}

bool shareDays(Calendar a, Calendar b)
{
    return a == b || (a < Calendar::NoLeap && b < Calendar::NoLeap);
}

Date Date::monthsLater(std::int64_t months) const
{
    const std::int64_t total = 12 * year + month - 1 + months;
    const std::int64_t later = floorDiv(total, 12);
    return {later, static_cast<int>(total - 12 * later) + 1, day};
}

std::optional<Days> dayNumber(Date date, Calendar calendar)
{
    const Calendar rule = isJulianPart(date, calendar) ? Calendar::Julian : calendar;
    const bool wasSkipped = calendar == Calendar::Standard && date > lastJulianDay && date < firstGregorianDay;
    if (wasSkipped || date.month < 1 || date.month > 12 || date.day < 1
        || date.day > lengthOfMonth(date.year, date.month, rule))
        return std::nullopt;
    Days number = startOfYear(date.year, rule) + date.day - 1;
    for (int month = 1; month < date.month; ++month)
        number += lengthOfMonth(date.year, month, rule);
    return number;
}

Date dateOfDay(Days number, Calendar calendar)
{
    if (calendar == Calendar::Standard)
        if (const Date julian = dateByRule(number, Calendar::Julian); isJulianPart(julian, calendar))
            return julian;
    return dateByRule(number, calendar);
}

} // namespace halocline
