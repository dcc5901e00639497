#pragma once

#include <filesystem>

namespace halocline {

/// The folder above the program's own: the build folder, or where it was installed.
inline std::filesystem::path programPrefix()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

} // namespace halocline
