#pragma once

#include "compute/analysis/study.h"
#include "compute/statistics/picking.h"

namespace halocline {

/// All samples of some voxels, on the device.
struct VoxelSlab {
    const Pass& pass;
    SampleKernel kernel;
    Box box; ///< Of the pass's domain.

    /// The values of some of its voxels, for the listed samples. For the few that the host must treat one by one.
    [[nodiscard]] Vectors values(const Shape& local) const;
};

/// Streams a quantity in slabs of voxels, each with every sample.
class VoxelStream {
public:
    VoxelStream(Study& study, const Patch& patch, const std::string& sampleAxis);

    [[nodiscard]] const Domain& domain() const { return m_pass.domain(); }

    /// `samples` count within the selection.
    void run(std::span<const int> samples, std::span<const double> basis, double flopsPerValue, const Merges& merges,
             const std::function<void(const VoxelSlab&)>& visit);

    /// The index of a cell of the domain along the axis with this key, within the selection.
    [[nodiscard]] Index indexAlong(const std::string& key, Index voxel) const;

private:
    Indices m_selected;
    Patch m_patch; ///< Spans every sample between the selected ones, since a kernel takes a list of those to use.
    Pass m_pass;
    std::size_t m_sampleAxis;
    Program m_program;
};

} // namespace halocline
