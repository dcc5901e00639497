#pragma once

#include "compute/field/calendar.h"

#include <vector>

namespace halocline {

/// A date as it was typed: "2008-03", "2008-03-01", or with a time and a zone, as in "2008-3-1 06:00 -05:00".
struct Moment {
    enum class Precision { Month, Day, Instant };

    Date date;
    double seconds = 0; ///< After midnight in UTC.
    Precision precision = Precision::Day;

    static std::optional<Moment> parse(std::string_view text);

    /// In seconds since 1970. None if the calendar lacks the date.
    [[nodiscard]] std::optional<double> start(Calendar calendar) const;

    /// Where its month or its day ends.
    [[nodiscard]] double end(Calendar calendar) const;
};

/// The length of a unit such as "h" or "days", but not of a month or a year.
std::optional<double> secondsIn(std::string_view unit);

/// CF time units, such as "hours since 1900-01-01 00:00". Months and years are those of the calendar, and a fraction is
/// one of the month that it falls in.
class TimeUnits {
public:
    static std::optional<TimeUnits> parse(std::string_view units, Calendar calendar);

    [[nodiscard]] double secondsSince1970(double value) const { return m_epoch + secondsAfterEpoch(value); }
    [[nodiscard]] double valueAt(double secondsSince1970) const { return valueAfterEpoch(secondsSince1970 - m_epoch); }

    /// The same instant, to the microsecond, so that equal instants stay equal.
    [[nodiscard]] double converted(double value, const TimeUnits& from) const;

    /// "2024-04-24 12:00", with seconds if there are any. None for a value that is missing, or thousands of years away.
    [[nodiscard]] std::optional<std::string> dateText(double value) const;

    /// A few values between two, at whole minutes, hours, days, months or years.
    [[nodiscard]] std::vector<double> ticks(double low, double high) const;

private:
    [[nodiscard]] double secondsAfterEpoch(double value) const;
    [[nodiscard]] double valueAfterEpoch(double seconds) const;
    [[nodiscard]] double secondsToMonth(double months) const;

    Calendar m_calendar = Calendar::Standard;
    Date m_date;
    double m_epoch = 0;
    double m_secondsPerUnit = 0; ///< 0 for months and years.
    double m_monthsPerUnit = 0;
};

/// The units of a difference between two coordinates: "hours" for "hours since 1900-01-01".
std::string intervalUnits(std::string_view units);

/// A coordinate for people: "-25 m", "1.5 h" or "2024-04-24 12:00".
std::string formatCoordinate(double value, std::string_view units, Calendar calendar);

} // namespace halocline
