#pragma once

#include "compute/field/box.h"

#include <list>
#include <memory>

namespace halocline {

/// Memory on a device, freed with its last owner.
using Buffer = std::shared_ptr<const void>;

/// Memory on its way to a device. The call gives it, for any work that is asked for afterwards.
using Delivery = std::function<Buffer()>;

/// Parts of fields that stay on a device between requests. The least recently used go first.
class SlabCache {
public:
    struct Key {
        std::uint64_t source = 0;
        std::vector<std::vector<Range>> ranges; ///< Of each stored axis.

        bool operator==(const Key&) const = default;
    };

    void setCapacity(Index bytes);
    [[nodiscard]] Index capacity() const { return m_capacity; }

    /// Null if absent.
    Buffer find(const Key& key);
    void keep(Key key, Buffer buffer, Index bytes);
    void clear();

private:
    struct Entry {
        Key key;
        Buffer buffer;
        Index bytes = 0;
    };

    void shrink();

    std::list<Entry> m_entries;
    Index m_bytes = 0;
    Index m_capacity = 0;
};

} // namespace halocline
