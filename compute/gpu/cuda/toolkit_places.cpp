#include "compute/gpu/cuda/toolkit_places.h"

#include "compute/core/prefix.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

namespace halocline {
namespace {

namespace fs = std::filesystem;

/// The newest first, if their names end in versions.
std::vector<fs::path> entriesStartingWith(const fs::path& folder, const std::string& start)
{
    std::vector<fs::path> found;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent))
        if (entry.path().filename().string().starts_with(start))
            found.push_back(entry.path());
    std::ranges::sort(found, std::greater());
    return found;
}

} // namespace

std::vector<fs::path> usualToolkitFolders(int release)
{
    std::vector<fs::path> folders{programPrefix() / "lib",
                                  programPrefix().parent_path() / fmt::format("nvidia/cu{}/lib", release)};
    for (const auto& [variable, below] :
         {std::pair{"CONDA_PREFIX", "lib"}, {"CUDA_HOME", "lib64"}, {"CUDA_PATH", "lib64"}})
        if (const char* root = std::getenv(variable); root && fs::path(root).is_absolute())
            folders.push_back(fs::path(root) / below);
    folders.insert(folders.end(), {"/usr/local/cuda/lib64", "/opt/cuda/lib64"});
    for (const fs::path& root : entriesStartingWith("/usr/local", fmt::format("cuda-{}", release)))
        folders.push_back(root / "lib64");
    return folders;
}

void* openToolkitLibrary(const std::string& name, const std::string& companion, const std::vector<fs::path>& folders)
{
    const auto open = [](const fs::path& path) { return dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL); };
    if (void* const handle = open(name))
        return handle;
    for (std::error_code absent; const fs::path& folder : folders) {
        if (!fs::exists(folder / name, absent))
            continue;
        std::ranges::for_each(entriesStartingWith(folder, companion), open);
        return open(folder / name);
    }
    return open(name);
}

} // namespace halocline
