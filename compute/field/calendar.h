#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace halocline {

/// Those of the CF conventions.
enum class Calendar {
    Standard, ///< Julian up to 4 October 1582, and Gregorian from the next day, 15 October.
    ProlepticGregorian,
    Julian,
    Utc, ///< Taken to have no leap seconds.
    Tai,
    NoLeap,
    AllLeap,
    Days360,
    None, ///< Its times are plain numbers.
};

/// In any case, and by any of its names. No name means the standard one.
std::optional<Calendar> calendarNamed(std::string_view name);
std::string nameOf(Calendar calendar);

/// Whether they count the same days, so that times on one can be put on the other.
bool shareDays(Calendar a, Calendar b);

struct Date {
    std::int64_t year = 1970;
    int month = 1;
    int day = 1;

    /// The same day of another month, which may lack it.
    [[nodiscard]] Date monthsLater(std::int64_t months) const;

    auto operator<=>(const Date&) const = default;
};

/// Days since 1 January 1970, which for the real world's calendars is the Gregorian one. None if there is no such date.
std::optional<std::int64_t> dayNumber(Date date, Calendar calendar);

Date dateOfDay(std::int64_t number, Calendar calendar);

} // namespace halocline
