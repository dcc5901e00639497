#include "compute/request/option.h"

#include <fmt/format.h>

namespace halocline {

std::string Option::explanation() const
{
    if (choices.empty())
        return std::string(help);
    Names words = choices;
    if (form == Form::Choice)
        words.front() += " (default)";
    const std::string last = words.back();
    words.pop_back();
    return fmt::format("{}: {} or {}", help, join(words), last);
}

} // namespace halocline
