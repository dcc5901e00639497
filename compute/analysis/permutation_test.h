#pragma once

#include "compute/analysis/voxel_stream.h"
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

/// Family-wise p by the largest F of each shuffle; with covariates, as Freedman and Lane do. Shuffles run in reduced
/// precision, and any whose maximum is too near an observed F to call is repeated in float64. So the counts are the
/// same on every device.
class PermutationTest {
public:
    PermutationTest(const SortedDesign& design, const std::vector<int>& blocks, Index wanted, std::uint64_t seed,
                    bool welch);

    [[nodiscard]] double flopsPerValue() const;

    /// `irregular` holds the voxels that the device cannot scan: those with gaps, and all under Welch's test.
    void add(const VoxelSlab& slab, const Vectors& irregular);

    /// After every slab has been added. May stream the voxels again.
    Values familyWiseP(const Values& observed, VoxelStream& stream);

    [[nodiscard]] std::string description() const;

private:
    void scan(const VoxelSlab& slab, const std::vector<Index>& shuffles, bool exact);

    [[nodiscard]] double fOf(double share) const;

    const SortedDesign& m_design;
    Shuffles m_shuffles;
    std::uint64_t m_seed;
    bool m_welch;
    bool m_exactScan;
    Vectors m_rows;
    std::vector<double> m_shares; ///< Each shuffle's largest over the regular voxels.
    std::vector<double> m_irregularF;
};

} // namespace halocline
