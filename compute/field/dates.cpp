#include "compute/field/dates.h"

#include "compute/core/text.h"
#include "compute/field/box.h"
#include "compute/field/units.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <map>
#include <regex>

namespace halocline {
namespace {

constexpr std::string_view since = " since ";
constexpr double secondsPerDay = 86400;
constexpr double shortestMonth = 28 * secondsPerDay;

/// About 30,000 years.
constexpr double farthestSeconds = 1e12;

std::string singular(std::string_view unit)
{
    const std::string lower = lowerCase(trimmed(unit));
    return lower.size() > 2 && lower.ends_with('s') ? lower.substr(0, lower.size() - 1) : lower;
}

/// A month that lacks the day gives its last.
double secondsAtOrBefore(Date date, Calendar calendar)
{
    while (!dayNumber(date, calendar))
        --date.day;
    return secondsPerDay * static_cast<double>(*dayNumber(date, calendar));
}

Date dateAt(double seconds, Calendar calendar)
{
    return dateOfDay(static_cast<std::int64_t>(std::floor(seconds / secondsPerDay)), calendar);
}

/// In seconds since 1970, at the start of every so many months.
std::vector<double> monthTicks(double low, double high, double leastStep, Calendar calendar)
{
    constexpr std::array steps{1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000, 60000, 240000};
    const int step = *std::find_if(steps.begin(), steps.end() - 1,
                                   [&](int months) { return months * 31 * secondsPerDay >= leastStep; });
    const Date first = dateAt(low, calendar);
    std::vector<double> ticks;
    for (Date month = Date{0}.monthsLater((12 * first.year + first.month - 1) / step * step);
         secondsAtOrBefore(month, calendar) <= high; month = month.monthsLater(step))
        ticks.push_back(secondsAtOrBefore(month, calendar));
    return ticks;
}

} // namespace

std::optional<Moment> Moment::parse(std::string_view text)
{
    enum Group { Year = 1, Month, Day, Hour, Minute, Second, ZoneSign, ZoneHour, ZoneMinute };
    static const std::regex form(R"((-?\d{1,4})-(\d\d?)(?:-(\d\d?))?)"
                                 R"((?:[ T_]+(\d\d?)(?::(\d\d?)(?::(\d\d?(?:\.\d*)?))?)?)?)"
                                 R"( *(?:Z|UTC|GMT)?(?:( *[-+]| +)(\d\d?):?(\d\d)?)? *(?:UTC)?)");
    constexpr std::size_t longest = 64;
    const std::string typed = trimmed(text);
    std::smatch match;
    if (typed.size() > longest || !std::regex_match(typed, match, form))
        return std::nullopt;
    const auto number = [&](Group group, double usual = 0) { return parseNumber(match.str(group)).value_or(usual); };
    const double zone = 3600 * number(ZoneHour) + 60 * number(ZoneMinute);
    Moment moment{
        {static_cast<std::int64_t>(number(Year)), static_cast<int>(number(Month)), static_cast<int>(number(Day, 1))},
        3600 * number(Hour) + 60 * number(Minute) + number(Second)
            + (match.str(ZoneSign).ends_with('-') ? zone : -zone)};
    if (match[Hour].matched)
        moment.precision = Precision::Instant;
    else if (!match[Day].matched)
        moment.precision = Precision::Month;
    return moment;
}

std::optional<double> Moment::start(Calendar calendar) const
{
    const auto day = dayNumber(date, calendar);
    return day ? std::optional(secondsPerDay * static_cast<double>(*day) + seconds) : std::nullopt;
}

double Moment::end(Calendar calendar) const
{
    if (precision == Precision::Month)
        return secondsAtOrBefore(date.monthsLater(1), calendar) + seconds;
    return start(calendar).value() + (precision == Precision::Day ? secondsPerDay : 0);
}

std::optional<double> secondsIn(std::string_view unit)
{
    static const std::map<std::string, double> seconds{{"ns", 1e-9},
                                                       {"nanosecond", 1e-9},
                                                       {"us", 1e-6},
                                                       {"microsecond", 1e-6},
                                                       {"ms", 1e-3},
                                                       {"msec", 1e-3},
                                                       {"millisecond", 1e-3},
                                                       {"s", 1},
                                                       {"sec", 1},
                                                       {"second", 1},
                                                       {"min", 60},
                                                       {"minute", 60},
                                                       {"h", 3600},
                                                       {"hr", 3600},
                                                       {"hour", 3600},
                                                       {"d", secondsPerDay},
                                                       {"day", secondsPerDay},
                                                       {"week", 7 * secondsPerDay}};
    const auto found = seconds.find(singular(unit));
    return found == seconds.end() ? std::nullopt : std::optional(found->second);
}

std::optional<TimeUnits> TimeUnits::parse(std::string_view units, Calendar calendar)
{
    const auto at = units.find(since);
    if (at == std::string_view::npos || calendar == Calendar::None)
        return std::nullopt;
    const auto epoch = Moment::parse(units.substr(at + since.size()));
    const std::string unit = singular(units.substr(0, at));
    TimeUnits time;
    time.m_calendar = calendar;
    time.m_secondsPerUnit = secondsIn(units.substr(0, at)).value_or(0);
    if (unit == "month" || unit == "year")
        time.m_monthsPerUnit = unit == "year" ? 12 : 1;
    if (!epoch || !epoch->start(calendar) || time.m_secondsPerUnit + time.m_monthsPerUnit == 0)
        return std::nullopt;
    time.m_date = epoch->date;
    time.m_epoch = *epoch->start(calendar);
    return time;
}

double TimeUnits::secondsToMonth(double months) const
{
    return secondsAtOrBefore(m_date.monthsLater(static_cast<std::int64_t>(months)), m_calendar)
           - secondsAtOrBefore(m_date, m_calendar);
}

double TimeUnits::secondsAfterEpoch(double value) const
{
    if (m_monthsPerUnit == 0)
        return value * m_secondsPerUnit;
    const double months = value * m_monthsPerUnit;
    if (!(std::abs(months) * shortestMonth < farthestSeconds))
        return gap;
    const double whole = std::floor(months);
    return std::lerp(secondsToMonth(whole), secondsToMonth(whole + 1), months - whole);
}

double TimeUnits::valueAfterEpoch(double seconds) const
{
    if (m_monthsPerUnit == 0)
        return seconds / m_secondsPerUnit;
    if (!(std::abs(seconds) < farthestSeconds))
        return gap;
    const Date date = dateAt(m_epoch + seconds, m_calendar);
    auto whole = static_cast<double>(12 * (date.year - m_date.year) + date.month - m_date.month + 1);
    while (secondsToMonth(whole) > seconds)
        --whole;
    const double start = secondsToMonth(whole);
    return (whole + (seconds - start) / (secondsToMonth(whole + 1) - start)) / m_monthsPerUnit;
}

double TimeUnits::converted(double value, const TimeUnits& from) const
{
    return valueAfterEpoch(from.m_epoch - m_epoch + std::round(1e6 * from.secondsAfterEpoch(value)) / 1e6);
}

std::optional<std::string> TimeUnits::dateText(double value) const
{
    const double seconds = std::round(secondsSince1970(value));
    if (!(std::abs(seconds) < farthestSeconds))
        return std::nullopt;
    const Date date = dateAt(seconds, m_calendar);
    const auto ofDay = static_cast<int>(seconds - secondsPerDay * std::floor(seconds / secondsPerDay));
    const std::string text
        = fmt::format("{:04}-{:02}-{:02} {:02}:{:02}", date.year, date.month, date.day, ofDay / 3600, ofDay / 60 % 60);
    return ofDay % 60 == 0 ? text : fmt::format("{}:{:02}", text, ofDay % 60);
}

std::vector<double> TimeUnits::ticks(double low, double high) const
{
    constexpr double mostSteps = 4;
    constexpr std::array steps{1,    2,    5,     10,    30,    60,    120,    300,    600,    1800,
                               3600, 7200, 10800, 21600, 43200, 86400, 172800, 432000, 864000, 1296000};
    const double from = secondsSince1970(low);
    const double to = secondsSince1970(high);
    if (!(std::abs(from) < farthestSeconds && std::abs(to) < farthestSeconds))
        return {};
    const double leastStep = (to - from) / mostSteps;
    std::vector<double> found;
    if (const auto* const step = std::ranges::lower_bound(steps, leastStep); step == steps.end())
        found = monthTicks(from, to, leastStep, m_calendar);
    else
        for (auto count = static_cast<Index>(std::floor(from / *step)); static_cast<double>(count * *step) <= to;
             ++count)
            found.push_back(static_cast<double>(count * *step));
    std::erase_if(found, [&](double seconds) { return seconds < from; });
    std::ranges::transform(found, found.begin(), [&](double seconds) { return valueAt(seconds); });
    return found;
}

std::string intervalUnits(std::string_view units)
{
    return std::string(units.substr(0, units.find(since)));
}

std::string formatCoordinate(double value, std::string_view units, Calendar calendar)
{
    if (std::isnan(value))
        return "missing";
    if (const auto time = TimeUnits::parse(units, calendar))
        if (const auto date = time->dateText(value))
            return *date;
    const std::string symbol = Units(intervalUnits(units)).pretty();
    if (symbol == "s" && std::abs(value) >= 3600)
        return fmt::format("{:.4g} h", value / 3600);
    return trimmed(fmt::format("{:.{}g} {}", value, std::abs(value) < 100 ? 4 : 7, symbol));
}

} // namespace halocline
