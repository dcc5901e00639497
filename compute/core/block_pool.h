#pragma once

#include "compute/core/huge_pages.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <memory>

namespace halocline {

/// Untouched host memory that starts on a cache line.
inline std::shared_ptr<std::byte[]> alignedBlock(std::int64_t bytes)
{
    // Not an aligned `new`: glibc cannot reuse a freed one for the next of its size, so the heap would keep growing.
    constexpr std::size_t cacheLine = 64;
    std::size_t room = bytes + cacheLine;
    std::shared_ptr<std::byte[]> block(new std::byte[room]);
    void* start = block.get();
    std::align(cacheLine, bytes, start, room);
    preferHugePages(start, bytes);
    return {std::move(block), static_cast<std::byte*>(start)};
}

/// Reuses host blocks, since the first touch of fresh pages costs as much as reading into them.
class BlockPool {
public:
    using Block = std::shared_ptr<std::byte[]>;

    /// Before it makes a block, it drops those that nobody uses beyond `mostIdle` bytes. `make` must keep no hold on a
    /// block, or that would count as a use.
    explicit BlockPool(std::function<Block(std::int64_t bytes)> make = alignedBlock,
                       std::int64_t mostIdle = std::numeric_limits<std::int64_t>::max())
        : m_make(std::move(make))
        , m_mostIdle(mostIdle)
    {
    }

    Block take(std::int64_t bytes)
    {
        for (const auto& [block, size] : m_blocks)
            if (block.use_count() == 1 && size >= bytes && size <= 2 * bytes)
                return block;
        std::int64_t idle = 0;
        std::erase_if(m_blocks, [&](const auto& entry) {
            return entry.first.use_count() == 1 && (entry.second <= 2 * bytes || (idle += entry.second) > m_mostIdle);
        });
        return m_blocks.emplace_back(m_make(bytes), bytes).first;
    }

    void dropIdle()
    {
        std::erase_if(m_blocks, [](const auto& entry) { return entry.first.use_count() == 1; });
    }

    [[nodiscard]] bool holds(const void* address) const
    {
        return std::ranges::any_of(m_blocks, [&](const auto& entry) {
            return !std::less<const void*>()(address, entry.first.get())
                   && std::less<const void*>()(address, entry.first.get() + entry.second);
        });
    }

private:
    std::function<Block(std::int64_t)> m_make;
    std::int64_t m_mostIdle;
    std::vector<std::pair<Block, std::int64_t>> m_blocks;
};

} // namespace halocline
