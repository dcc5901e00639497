#pragma once

#include "compute/analysis/linear_model/voxel_stream.h"
#include "compute/statistics/shuffles.h"

namespace halocline {

/// One grouping's samples, sorted by group, with its model over them.
struct SortedDesign {
    SortedDesign(const Grouping& grouping, const Vectors& allCovariates);

    std::vector<int> samples;
    std::vector<int> groupOf;
    std::vector<int> groupStarts;
    Vectors covariates;
    Model model;
};

/// Family-wise p by the largest F of each shuffle; with covariates, as Freedman and Lane do. Each largest F is a
/// float64 one, so the counts are the same on every device.
class PermutationTest {
public:
    PermutationTest(const SortedDesign& design, const std::vector<int>& blocks, Index wanted, std::uint64_t seed,
                    bool welch);

    [[nodiscard]] double flopsPerValue() const;

    /// `irregular` holds the voxels whose test changes with the shuffle: those with gaps, and all under Welch's test.
    void add(const VoxelSlab& slab, const Vectors& irregular);

    Merges merges() { return {byLargest(m_shares), byLargest(m_irregularF)}; }

    /// After every slab has been added, and the merges made.
    void finish();
    [[nodiscard]] Values familyWiseP(std::span<const double> observed, const Job& job) const;

    [[nodiscard]] std::string description() const;

private:
    void raiseShares(const VoxelSlab& slab, Range shuffles);
    std::span<const int> ordersOf(Range shuffles, const Job& job);

    [[nodiscard]] double fOf(double share) const;

    const SortedDesign& m_design;
    Shuffles m_shuffles;
    std::uint64_t m_seed;
    bool m_welch;
    Range m_ordered; ///< The shuffles of `m_orders`. Where one batch holds them all, it serves every slab.
    std::unique_ptr<int[]> m_orders;
    std::vector<double> m_shares; ///< Each shuffle's largest over the regular voxels.
    std::vector<double> m_irregularF;
    std::vector<double> m_maxima; ///< Each shuffle's largest F, ascending.
};

} // namespace halocline
