#pragma once

#include "compute/analysis/linear_model/test_design.h"
#include "compute/analysis/linear_model/voxel_stream.h"

namespace halocline {

struct VoxelTest {
    double f = gap;
    double df1 = gap;
    double df2 = gap;
    double eta2 = gap;
};

/// Some voxels of a slab, with their residuals on the device.
struct FittedVoxels {
    std::vector<int> listed;
    VoxelColumns columns;
    Values outputs; ///< All voxels of each FitOutput in turn.

    /// Runs Device::fitVoxels.
    static FittedVoxels of(const VoxelSlab& slab, const TestDesign& design, FitKind kind, std::vector<int> listed);

    [[nodiscard]] double output(fitting::FitOutput which, std::size_t place) const
    {
        return outputs[which * listed.size() + place];
    }

    [[nodiscard]] VoxelTest test(std::size_t place) const;
};

/// The test at each voxel of a slab.
class SlabTests {
public:
    /// Which voxels' residuals the shuffles need.
    enum class Keep { None, Irregular, All };

    /// Runs Device::groupStatistics, which finishes one-way tests but for voxels with both gaps and covariates.
    SlabTests(const VoxelSlab& slab, const TestDesign& design);

    /// Finishes the other tests. Gives the residuals that were made for them, or are to be kept.
    std::vector<FittedVoxels> fit(Keep keep);

    void set(Index voxel, const VoxelTest& test);

    /// The voxels that have some of the samples only, and at least as many as the design asks.
    [[nodiscard]] const std::vector<int>& partial() const { return m_partial; }
    [[nodiscard]] Index tooSparse() const { return m_tooSparse; }

    [[nodiscard]] bool testsAny() const;

    struct Counts {
        Index untested = 0;
        Index empty = 0; ///< Of those, the ones that have no mean either.
        Index testedWithZeros = 0; ///< They have a sample that is exactly 0.
    };
    [[nodiscard]] Counts counts() const;

    /// F, a degree of freedom, η², the mean, or a contrast's effect or error, for each voxel.
    [[nodiscard]] std::span<double> values(Statistic statistic) const;
    [[nodiscard]] std::shared_ptr<const void> shared(Statistic statistic) const
    {
        return {m_block, values(statistic).data()};
    }

private:
    [[nodiscard]] double* output(Index which) const;
    [[nodiscard]] std::vector<int> voxelsWhere(const std::function<bool(int)>& holds) const;
    void findPartial();
    void take(const FittedVoxels& fitted);

    const VoxelSlab& m_slab;
    const TestDesign& m_design;
    Index m_voxels;
    BlockPool::Block m_block;
    std::vector<int> m_partial;
    Index m_tooSparse = 0;
};

} // namespace halocline
