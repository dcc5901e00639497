#pragma once

#include "compute/analysis/linear_model/slab_tests.h"

namespace halocline {

/// Under every strength. It is finite, since a team takes −∞ for a gap.
constexpr double noStrength = std::numeric_limits<double>::lowest();

/// Fits a design's rearrangements to residuals that are on a device, as Freedman and Lane do.
class ShuffledModel {
public:
    /// Both must outlive it.
    ShuffledModel(const TestDesign& design, const Rearrangements& rearrangements);

    /// Raises each rearrangement's entry to the largest strength among these voxels.
    void raise(const Pass& pass, const VoxelColumns& columns, std::span<double> strengths);

    /// Likewise for one batch of them. Fills `maps` as Device::refit does; under `--tail less`, with the other sign.
    void refit(const Pass& pass, const VoxelColumns& columns, Range shuffles, std::span<double> strengths, float* maps);

    [[nodiscard]] Index movingRows() const { return std::ssize(m_moving) / std::ssize(m_design.samples); }

private:
    [[nodiscard]] double strengthOf(double evidence, FitKind kind) const;

    const TestDesign& m_design;
    const Rearrangements& m_rearrangements;
    std::vector<double> m_fixed, m_moving;
    double m_leverage = 0;
    Range m_arranged; ///< The shuffles of `m_rows`. Where one batch holds them all, it serves every slab.
    std::vector<double> m_rows;
};

/// A strength is −log10 of a test's two-sided p, and negative for a t that points against a one-sided test. It orders
/// voxels as their scores do. This one is of a share that a shuffle explains, and errs upward by more than rounding,
/// so that a tie counts as reaching the observed test.
double strengthOfShare(double share, double df1, double df2);

/// How many shuffles to take at once, if each needs this many numbers.
Index shufflesInBatch(Index numbersEach, const Job& job);

} // namespace halocline
