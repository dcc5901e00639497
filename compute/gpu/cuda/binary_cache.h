#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace halocline {

/// Compiled kernels on disk. A damaged or unwritable cache costs only a compile.
class BinaryCache {
public:
    explicit BinaryCache(std::filesystem::path folder)
        : m_folder(std::move(folder))
    {
    }

    /// Under XDG_CACHE_HOME, or else ~/.cache.
    static BinaryCache forUser();

    /// The stored binary for `key`, which is compared in full; or else that of `build`, which is then stored.
    [[nodiscard]] std::string get(const std::string& key, const std::function<std::string()>& build) const;

private:
    std::filesystem::path m_folder;
};

} // namespace halocline
