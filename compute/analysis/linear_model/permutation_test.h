#pragma once

#include "compute/analysis/linear_model/shuffled_model.h"

namespace halocline {

/// The largest strength over the voxels, in each rearrangement. Each is a float64 one, so the counts are the same on
/// every device.
class PermutationTest {
public:
    /// Both must outlive it.
    PermutationTest(const TestDesign& design, const Rearrangements& rearrangements);

    [[nodiscard]] SlabTests::Keep needs() const;

    void add(const VoxelSlab& slab, const std::vector<FittedVoxels>& fitted);
    Merges merges() { return {byLargest(m_shares), byLargest(m_strengths)}; }

    /// After every slab has been added, and the merges made.
    [[nodiscard]] NullMaxima finish() const;

private:
    /// Whether the devices can screen the complete voxels in low precision, which is many times faster.
    [[nodiscard]] bool screens() const;

    void raiseShares(const VoxelSlab& slab, Range shuffles);
    std::span<const int> ordersOf(Range shuffles, const Job& job);

    const TestDesign& m_design;
    const Rearrangements& m_rearrangements;
    ShuffledModel m_model;
    Range m_ordered; ///< The shuffles of `m_orders`. Where one batch holds them all, it serves every slab.
    std::unique_ptr<int[]> m_orders;
    Values m_shares; ///< Over the screened voxels.
    Values m_strengths; ///< Over the others.
};

} // namespace halocline
