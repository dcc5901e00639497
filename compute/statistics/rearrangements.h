#pragma once

#include "compute/statistics/shuffles.h"

#include <optional>
#include <string>

namespace halocline {

/// Which samples may trade places, or signs, if the null hypothesis holds.
struct Exchangeability {
    std::vector<int> kindOf; ///< Samples of one kind have the same row of the design.
    std::vector<int> blockOf;
    bool wholeBlocks = false; ///< Blocks move or flip as wholes. To move, they must be of one size.
    bool flipsSigns = false; ///< In place of moving.
};

/// The rearrangements of a permutation test: shuffles inside blocks or of whole blocks, or flips of sign. Each follows
/// from (seed, index) alone. Where there are no more distinct ones than were asked for, all are enumerated.
class Rearrangements {
public:
    Rearrangements(const Exchangeability& scheme, Index wanted, std::uint64_t seed);

    /// The observed arrangement is then one of them.
    [[nodiscard]] bool isExact() const { return m_exact; }
    [[nodiscard]] Index count() const { return m_count; }
    [[nodiscard]] bool flipsSigns() const { return !m_shuffles; }

    /// For each sample, the sample whose row of the design it takes. Not for flips.
    void writeOrder(Index index, std::span<int> order) const;

    /// Rearranges some rows over the samples, which lie one after another.
    void apply(Index index, std::span<const double> rows, double* out) const;

    /// Such as "5000 shuffles inside blocks, with seed 0".
    [[nodiscard]] std::string description() const;

private:
    [[nodiscard]] std::vector<double> signs(Index index) const;

    std::size_t m_samples;
    std::vector<std::vector<int>> m_units; ///< The samples of each whole block, or else each sample alone.
    bool m_wholeBlocks;
    std::optional<Shuffles> m_shuffles; ///< Of the units.
    std::string m_name;
    std::uint64_t m_seed;
    Index m_count;
    bool m_exact = false;
};

/// The largest statistic of each rearrangement, against which an observed one is ranked.
class NullMaxima {
public:
    NullMaxima(std::vector<double> maxima, bool isExact);

    /// The family-wise p. A gap stays a gap.
    [[nodiscard]] double p(double observed) const;

private:
    std::vector<double> m_sorted;
    bool m_exact;
};

} // namespace halocline
