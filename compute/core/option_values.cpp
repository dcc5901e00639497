#include "compute/core/option_values.h"

#include "compute/core/error.h"

namespace halocline {

std::string oneOf(std::string_view option, const std::string& value, const Names& choices)
{
    if (!value.empty() && !contains(choices, lowerCase(value)))
        throw UsageError("--{} {} is unknown. The choices are: {}.", option, value, join(choices));
    return value.empty() ? choices.front() : lowerCase(value);
}

std::int64_t wholeNumber(std::string_view option, const std::string& value, std::int64_t fallback, std::int64_t least,
                         std::int64_t most)
{
    const auto number = parseInteger(value);
    if (!value.empty() && (!number || *number < least || *number > most))
        throw UsageError("--{} {} must be a whole number from {} to {}.", option, value, least, most);
    return number.value_or(fallback);
}

} // namespace halocline
