#include "compute/device/slab_cache.h"

#include <algorithm>

namespace halocline {
namespace {

/// Keeps the linear search short.
constexpr std::size_t maxEntries = 4096;

} // namespace

void SlabCache::setCapacity(Index bytes)
{
    m_capacity = bytes;
    shrink();
}

Buffer SlabCache::find(const Key& key)
{
    const auto found = std::ranges::find(m_entries, key, &Entry::key);
    if (found == m_entries.end())
        return nullptr;
    m_entries.splice(m_entries.begin(), m_entries, found);
    return found->buffer;
}

void SlabCache::keep(Key key, Buffer buffer, Index bytes)
{
    if (bytes > m_capacity)
        return;
    m_entries.push_front({std::move(key), std::move(buffer), bytes});
    m_bytes += bytes;
    shrink();
}

void SlabCache::clear()
{
    m_entries.clear();
    m_bytes = 0;
}

void SlabCache::shrink()
{
    while (m_bytes > m_capacity || m_entries.size() > maxEntries) {
        m_bytes -= m_entries.back().bytes;
        m_entries.pop_back();
    }
}

} // namespace halocline
