#pragma once

#include "compute/core/text.h"

namespace halocline {

/// `value`, or the first of `choices` if it is empty. Throws UsageError if it is none of them.
std::string oneOf(std::string_view option, const std::string& value, const Names& choices);

/// Throws UsageError unless `value` is empty or a whole number within the range.
std::int64_t wholeNumber(std::string_view option, const std::string& value, std::int64_t fallback, std::int64_t least,
                         std::int64_t most);

} // namespace halocline
