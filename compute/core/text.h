#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace halocline {

using Names = std::vector<std::string>;

std::string trimmed(std::string_view text);
std::string lowerCase(std::string_view text);

/// The trimmed parts between any of `separators`.
Names split(std::string_view text, std::string_view separators);
std::string join(const Names& parts, std::string_view separator = ", ");

/// Like join, but a long list ends in "and N more".
std::string listed(const Names& names, std::size_t most = 24);

/// "a.nc and 3 more", for the first of 4.
std::string andMore(const std::string& first, std::size_t count);

bool contains(const Names& names, std::string_view name);
void addOnce(Names& names, const std::string& name);

/// In Unicode's form NFC, so that é is the same text however it was typed.
std::string composed(std::string_view text);

std::string_view withoutByteOrderMark(std::string_view text);

/// " Did you mean 'x'?" for the nearest of `candidates`, or nothing if none is near.
std::string suggestion(std::string_view name, const Names& candidates);

/// The number that the whole text spells, whatever the locale.
std::optional<double> parseNumber(std::string_view text);
std::optional<std::int64_t> parseInteger(std::string_view text);

/// Reads "512M" or "1.5G", in powers of 1024.
std::optional<std::int64_t> parseBytes(std::string_view text);
std::string formatBytes(double bytes);

/// "-5" as "⁻⁵".
std::string superscript(std::string_view number);

} // namespace halocline
