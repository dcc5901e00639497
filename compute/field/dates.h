#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace halocline {

/// CF time units, such as "hours since 1900-01-01 00:00", on the proleptic Gregorian calendar.
struct TimeUnits {
    double secondsPerUnit = 1;
    double epoch = 0; ///< In seconds since 1970.

    static std::optional<TimeUnits> parse(std::string_view units);

    [[nodiscard]] double secondsSince1970(double value) const { return epoch + value * secondsPerUnit; }
};

/// The units of a difference between two coordinates: "hours" for "hours since 1900-01-01".
std::string intervalUnits(std::string_view units);

/// A coordinate for people: "-25 m", "1.5 h" or "2024-04-24 12:00".
std::string formatCoordinate(double value, std::string_view units);

} // namespace halocline
