#pragma once

#include <filesystem>

namespace halocline {

/// The folder above that of the program or library which holds this code: the build folder, or where it was installed.
const std::filesystem::path& programPrefix();

} // namespace halocline
