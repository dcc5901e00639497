#pragma once

#include "compute/analysis/linear_model/cluster_maps.h"
#include "compute/analysis/linear_model/shuffled_model.h"

namespace halocline {

/// The largest strength, cluster and TFCE of each rearrangement. The last two need whole maps, so they come after the
/// pass that tests the voxels. The residuals of that pass stay on the device if they fit the memory limit, and are
/// otherwise made again for each batch of shuffles. A team shares out the shuffles.
class ClusterTest {
public:
    /// All of them must outlive it.
    ClusterTest(const TestDesign& design, const Rearrangements& rearrangements, const ClusterRule& rule,
                VoxelStream& stream);

    /// For each slab of the pass that tests the voxels.
    void hold(const VoxelSlab& slab, const std::vector<FittedVoxels>& fitted);

    ClusterMaxima run();

    /// The evidence of a batch of shuffles at some voxels.
    struct MapPart {
        FitKind kind;
        std::shared_ptr<const std::vector<std::int32_t>> places; ///< In the lattice.
        BlockPool::Block evidence; ///< In floats, by shuffle and voxel.
    };

private:
    struct HeldVoxels {
        VoxelColumns columns;
        std::shared_ptr<const std::vector<std::int32_t>> places;
    };

    [[nodiscard]] HeldVoxels placed(const VoxelSlab& slab, const FittedVoxels& fitted) const;
    [[nodiscard]] Index batchSize() const;
    std::vector<MapPart> mapsOf(Range shuffles);
    void shuffleAlone(Range shuffles);

    const TestDesign& m_design;
    const Rearrangements& m_rearrangements;
    const ClusterRule& m_rule;
    VoxelStream& m_stream;
    Lattice m_lattice; ///< Of the domain, whose axes may run opposite to the map's.
    ShuffledModel m_model;
    std::vector<HeldVoxels> m_held;
    Index m_bytes = 0; ///< That the residuals of all slabs take.
    Index m_voxels = 0;
    bool m_holdsAll;
    Values m_strengths, m_sizes, m_tfce;
};

} // namespace halocline
