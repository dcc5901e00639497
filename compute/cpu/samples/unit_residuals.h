#pragma once

#include "compute/cpu/aligned.h"
#include "compute/cpu/samples/sample_ops.h"
#include "compute/cpu/samples/voxel_blocks.h"

namespace halocline {

/// What is left of a block's voxels once the mean and the basis are gone, scaled to a length of 1. A voxel that is
/// constant or has a gap becomes zeros, which no design explains. For one thread.
class UnitResiduals {
public:
    static constexpr Index width = panelWidth<double>;
    static constexpr Index longestBlock = 16 * width;

    UnitResiduals(const SampleKernel& task, const VoxelBlocks& blocks);

    /// Returns the block's voxels.
    Range read(Index block);

    /// A row of `width` voxels for each sample. Null if all are zeros.
    [[nodiscard]] const double* panel(Index index) const
    {
        return m_usable[index] ? &m_panels[index * m_used * width] : nullptr;
    }

private:
    bool normalise(double* panel) const;

    const SampleKernel& m_task;
    Index m_used;
    VoxelBlocks::Reader m_reader;
    AlignedVector<double> m_panels;
    std::array<bool, longestBlock / width> m_usable{};
};

} // namespace halocline
