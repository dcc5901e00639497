#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace halocline {

struct Attribute {
    std::string text;
    std::vector<double> numbers;
    bool isInteger = false;
};

/// What a file says about itself or about an array.
struct Attributes : std::map<std::string, Attribute, std::less<>> {
    /// Empty if absent.
    [[nodiscard]] std::string text(std::string_view name) const;
    [[nodiscard]] std::vector<double> numbers(std::string_view name) const;
    [[nodiscard]] double number(std::string_view name, double fallback) const;

    /// The names in a list such as "lat lon".
    [[nodiscard]] std::vector<std::string> words(std::string_view name) const;

    /// The entries of a list such as "area: areacello volume: volcello", with their keys in lower case.
    [[nodiscard]] std::map<std::string, std::string> terms(std::string_view name) const;
};

} // namespace halocline
