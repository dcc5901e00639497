#pragma once

#include "compute/field/box.h"

#include <span>

namespace halocline {

/// Rearrangements of samples within exchangeability blocks. Each follows from (seed, index) alone, so every device
/// and every slab sees the same. Where there are no more distinct ones than were asked for, all are enumerated.
class Shuffles {
public:
    /// Samples of one `kind` are interchangeable; those whose block is -1 stay in place.
    Shuffles(std::vector<int> kindOf, const std::vector<int>& blockOf, Index wanted, std::uint64_t seed);

    /// The observed arrangement is then one of them.
    [[nodiscard]] bool isExact() const { return m_exact; }
    [[nodiscard]] Index count() const { return m_count; }

    /// For each sample, the sample whose row of the design it takes.
    [[nodiscard]] std::vector<int> at(Index index) const;
    void write(Index index, std::span<int> order) const;

private:
    /// The members of a block, by kind.
    using Kinds = std::vector<std::vector<int>>;

    void enumerate(const std::vector<int>& block, Index& index, std::span<int> order) const;
    [[nodiscard]] Kinds kindsIn(const std::vector<int>& block) const;
    [[nodiscard]] double arrangementsOf(const std::vector<int>& block) const;

    std::vector<int> m_kindOf;
    std::vector<std::vector<int>> m_blocks;
    std::uint64_t m_seed;
    Index m_count;
    bool m_exact = false;
};

} // namespace halocline
