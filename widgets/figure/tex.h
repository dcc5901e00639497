#pragma once

#include <optional>
#include <string>

namespace halocline {

/// A label as HTML, with its TeX between dollars set. None if it has no TeX. A price is none: an opening dollar has no
/// space after it, and a closing one has no space before it and no digit after it. Throws UsageError for TeX that is
/// outside the subset.
std::optional<std::string> htmlOfTex(const std::string& label);

/// Text that HTML shows as it is.
std::string htmlOfText(std::string text);

} // namespace halocline
