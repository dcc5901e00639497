#pragma once

#include "compute/analysis/linear_model/cluster_rule.h"
#include "compute/analysis/linear_model/voxel_maps.h"

namespace halocline {

/// The largest strength, cluster and TFCE of each rearrangement.
struct ClusterMaxima {
    NullMaxima strengths, sizes, tfce;
};

struct Cluster {
    Index size = 0;
    Index peak = 0; ///< The voxel of its most extreme score.
    double volume = 0;
};

/// The size of each voxel of a map, as the product of its widths.
class VoxelVolumes {
public:
    VoxelVolumes(const std::vector<Dimension>& dims, const std::optional<ImageGeometry>& geometry);

    [[nodiscard]] double of(Index voxel) const;

    /// "voxels" where the axes have no lengths.
    [[nodiscard]] std::string units() const;

private:
    std::vector<Values> m_widths; ///< For each axis.
    double m_factor = 1;
    std::map<std::string, int> m_powers; ///< Of each unit.
};

/// Adds the maps of TFCE and of clusters that the rule asks for, and their p if there are maxima. Returns the clusters,
/// the largest first. It holds the map in memory.
std::vector<Cluster> addClusterMaps(Maps& maps, const ClusterRule& rule, const std::optional<ClusterMaxima>& maxima,
                                    const VoxelVolumes& volumes, const Room& room);

} // namespace halocline
