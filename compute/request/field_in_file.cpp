#include "compute/request/field_in_file.h"

#include <filesystem>

namespace halocline {

std::optional<FieldInFile> FieldInFile::parse(const std::string& text)
{
    const auto isFile = [](const std::string& path) {
        std::error_code unreachable;
        return path.find_first_of("./") != std::string::npos && std::filesystem::exists(path, unreachable);
    };
    if (isFile(text))
        return FieldInFile{text, ""};
    const auto colon = text.rfind(':');
    if (colon == std::string::npos || !isFile(text.substr(0, colon)))
        return std::nullopt;
    return FieldInFile{text.substr(0, colon), text.substr(colon + 1)};
}

} // namespace halocline
