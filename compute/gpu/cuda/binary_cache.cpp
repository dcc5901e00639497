#include "compute/gpu/cuda/binary_cache.h"

#include "compute/core/files.h"

#include <zlib.h>

#include <optional>

namespace halocline {
namespace {

constexpr std::size_t checksumLength = 8;

std::string checksum(std::string_view bytes)
{
    return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

/// An entry is the checksum of the rest, the key, a zero byte, and the binary.
std::optional<std::string> load(const std::filesystem::path& path, const std::string& key)
{
    try {
        const std::string entry = readFile(path);
        const std::string_view rest = std::string_view(entry).substr(std::min(checksumLength, entry.size()));
        if (entry.starts_with(checksum(rest)) && rest.starts_with(key + '\0'))
            return std::string(rest.substr(key.size() + 1));
        return std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

BinaryCache BinaryCache::forUser()
{
    return BinaryCache(userFolder("XDG_CACHE_HOME", ".cache") / "kernels");
}

std::string BinaryCache::get(const std::string& key, const std::function<std::string()>& build) const
{
    const std::filesystem::path path = m_folder / fmt::format("{}-{}.bin", checksum(key), key.size());
    if (auto stored = load(path, key))
        return *std::move(stored);
    std::string binary = build();
    const std::string rest = key + '\0' + binary;
    writeCacheFile(path, checksum(rest) + rest);
    return binary;
}

} // namespace halocline
