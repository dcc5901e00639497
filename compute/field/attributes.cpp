#include "compute/field/attributes.h"

#include "compute/core/text.h"

namespace halocline {

std::string Attributes::text(std::string_view name) const
{
    const auto found = find(name);
    return found == end() ? "" : trimmed(found->second.text);
}

std::vector<double> Attributes::numbers(std::string_view name) const
{
    const auto found = find(name);
    if (found == end())
        return {};
    const auto spelled = parseNumber(trimmed(found->second.text));
    return spelled ? std::vector{*spelled} : found->second.numbers;
}

double Attributes::number(std::string_view name, double fallback) const
{
    const std::vector<double> values = numbers(name);
    return values.empty() ? fallback : values[0];
}

Names Attributes::words(std::string_view name) const
{
    Names words = split(text(name), " ,:\t\n");
    std::erase(words, "");
    return words;
}

std::map<std::string, std::string> Attributes::terms(std::string_view name) const
{
    const Names list = words(name);
    std::map<std::string, std::string> terms;
    for (std::size_t i = 0; i + 1 < list.size(); i += 2)
        terms[lowerCase(list[i])] = list[i + 1];
    return terms;
}

} // namespace halocline
