#include "compute/statistics/shuffles.h"

#include "compute/core/random.h"

#include <map>
#include <numeric>

namespace halocline {

Shuffles::Shuffles(std::vector<int> kindOf, const std::vector<int>& blockOf, Index wanted, std::uint64_t seed)
    : m_kindOf(std::move(kindOf))
    , m_seed(seed)
    , m_count(wanted)
{
    std::map<int, std::vector<int>> blocks;
    for (int sample = 0; sample < std::ssize(blockOf); ++sample)
        if (blockOf[sample] >= 0)
            blocks[blockOf[sample]].push_back(sample);
    double distinct = 1;
    for (auto& [label, members] : blocks)
        distinct *= arrangementsOf(m_blocks.emplace_back(std::move(members)));
    m_exact = distinct <= static_cast<double>(wanted);
    m_count = m_exact ? std::llround(distinct) : wanted;
}

Shuffles::Kinds Shuffles::kindsIn(const std::vector<int>& block) const
{
    Kinds kinds;
    for (const int sample : block) {
        const auto own
            = std::ranges::find_if(kinds, [&](const auto& kind) { return m_kindOf[kind[0]] == m_kindOf[sample]; });
        (own == kinds.end() ? kinds.emplace_back() : *own).push_back(sample);
    }
    return kinds;
}

/// The multinomial coefficient, built up through whole numbers.
double Shuffles::arrangementsOf(const std::vector<int>& block) const
{
    double count = 1;
    double placed = 0;
    for (const std::vector<int>& kind : kindsIn(block))
        for (std::size_t own = 1; own <= kind.size(); ++own)
            count = count * ++placed / static_cast<double>(own);
    return count;
}

/// Takes this block's digit off `index`, and spends it on the lexicographic arrangement of that rank.
void Shuffles::enumerate(const std::vector<int>& block, Index& index, std::span<int> order) const
{
    Kinds kinds = kindsIn(block);
    Index arrangements = std::llround(arrangementsOf(block));
    Index rank = std::exchange(index, index / arrangements) % arrangements;
    for (Index left = std::ssize(block); left > 0; --left) {
        auto kind = kinds.begin();
        for (; rank >= arrangements * std::ssize(*kind) / left; ++kind)
            rank -= arrangements * std::ssize(*kind) / left;
        arrangements = arrangements * std::ssize(*kind) / left;
        order[block[left - 1]] = kind->back();
        kind->pop_back();
    }
}

std::vector<int> Shuffles::at(Index index) const
{
    std::vector<int> order(m_kindOf.size());
    write(index, order);
    return order;
}

void Shuffles::write(Index index, std::span<int> order) const
{
    std::iota(order.begin(), order.end(), 0);
    Random random(m_seed, index);
    for (const std::vector<int>& block : m_blocks) {
        if (m_exact)
            enumerate(block, index, order);
        for (Index last = std::ssize(block) - 1; last > 0 && !m_exact; --last)
            std::swap(order[block[last]], order[block[random.below(last + 1)]]);
    }
}

} // namespace halocline
