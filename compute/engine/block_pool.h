#pragma once

#include "compute/core/huge_pages.h"
#include "compute/field/box.h"

#include <memory>

namespace halocline {

/// Reuses host blocks, since the first touch of fresh pages costs as much as reading into them.
class BlockPool {
public:
    std::shared_ptr<std::byte[]> take(Index bytes)
    {
        for (const auto& [block, size] : m_blocks)
            if (block.use_count() == 1 && size >= bytes && size <= 2 * bytes)
                return block;
        std::erase_if(m_blocks,
                      [&](const auto& entry) { return entry.first.use_count() == 1 && entry.second <= 2 * bytes; });
        constexpr std::align_val_t cacheLine{64};
        const std::shared_ptr<std::byte[]> block(static_cast<std::byte*>(operator new(bytes, cacheLine)),
                                                 [](std::byte* done) { operator delete(done, cacheLine); });
        preferHugePages(block.get(), bytes);
        return m_blocks.emplace_back(block, bytes).first;
    }

private:
    std::vector<std::pair<std::shared_ptr<std::byte[]>, Index>> m_blocks;
};

} // namespace halocline
