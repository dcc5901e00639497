#pragma once

#include "compute/analysis/linear_model/voxel_stream.h"
#include "compute/engine/domain_array.h"
#include "compute/statistics/voxel_test.h"

#include <map>

namespace halocline {

/// The test at each voxel of a slab.
class SlabTests {
public:
    /// Runs Device::groupStatistics.
    SlabTests(const VoxelSlab& slab, const GroupTask& task);

    void set(Index voxel, const VoxelTest& test);

    /// The voxels that have some of the samples only.
    [[nodiscard]] const Shape& partial() const { return m_partial; }

    /// F, a degree of freedom, η² or the mean, for each voxel.
    [[nodiscard]] std::span<double> values(Statistic statistic) const;
    [[nodiscard]] std::shared_ptr<const void> shared(Statistic statistic) const
    {
        return {m_block, values(statistic).data()};
    }

private:
    Index m_voxels;
    BlockPool::Block m_block;
    Shape m_partial;
};

/// Collects the tests of all slabs.
class VoxelMaps {
public:
    /// With many groupings, it has a map of whose test each voxel shows.
    VoxelMaps(const Domain& domain, const Room& room, bool withBest);

    void add(const VoxelSlab& slab, const SlabTests& tests, Values best = {});
    Merges merges();

    /// How many voxels were tested, and why others were not.
    [[nodiscard]] std::string tally() const;

    /// In the order of the quantity's grid.
    std::map<Statistic, SourcePtr> finish(const Shape& shape);

private:
    enum Count { All, Untested, Empty, Partial, Counts };

    std::map<Statistic, DomainArray> m_arrays;
    Values m_counts = Values(Counts);
};

} // namespace halocline
