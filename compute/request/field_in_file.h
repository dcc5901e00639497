#pragma once

#include <optional>
#include <string>

namespace halocline {

/// What an option means by FILE or FILE:FIELD.
struct FieldInFile {
    std::string path;
    std::string field; ///< Empty for the file's only one.

    /// None unless the text, or its part before the last colon, names a file or a folder that exists. A bare word is a
    /// field's name, whatever the working folder holds.
    static std::optional<FieldInFile> parse(const std::string& text);
};

} // namespace halocline
