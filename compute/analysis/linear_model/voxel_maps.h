#pragma once

#include "compute/analysis/linear_model/slab_tests.h"
#include "compute/engine/domain_array.h"

#include <map>

namespace halocline {

/// The arrays of an F map, in the order of the quantity's grid.
using Maps = std::map<Statistic, SourcePtr>;

/// Collects the tests of all slabs.
class VoxelMaps {
public:
    /// Beside those of every test, it may have a contrast's effect and error, or the best of many groupings.
    VoxelMaps(const Domain& domain, const Room& room, const std::vector<Statistic>& others);

    void add(const VoxelSlab& slab, const SlabTests& tests, Values best = {});
    Merges merges();

    /// Says how many voxels were tested and why others were not, and warns where zeros may stand for gaps.
    void describe(const std::string& quantity, Result& result) const;

    Maps finish(const Shape& shape);

private:
    enum Count { All, Untested, Empty, Partial, TooSparse, WithZeros, Counts };

    std::map<Statistic, DomainArray> m_arrays;
    Values m_counts = Values(Counts);
};

} // namespace halocline
