#pragma once

#include "compute/analysis/study.h"

namespace halocline {

/// All samples of some voxels, on the device.
struct VoxelSlab {
    const Pass& pass;
    SampleKernel kernel;
    Box box; ///< Of the pass's domain.

    [[nodiscard]] SampleKernel withBasis(std::span<const double> basis) const
    {
        return {kernel.kernel, kernel.sampleAxis, kernel.samples, basis};
    }
};

/// Streams a quantity in slabs of voxels, each with every sample.
class VoxelStream {
public:
    VoxelStream(Study& study, const Patch& patch, const std::string& sampleAxis);

    [[nodiscard]] const Domain& domain() const { return m_pass.domain(); }

    [[nodiscard]] const Pass& pass() const { return m_pass; }

    /// `samples` count within the selection.
    void run(std::span<const int> samples, double flopsPerValue, const Merges& merges,
             const std::function<void(const VoxelSlab&)>& visit);

    /// Where a cell of the domain lies in a map with these axes.
    [[nodiscard]] Index voxelOf(Index cell, const std::vector<Dimension>& axes) const;

private:
    Indices m_selected;
    Patch m_patch; ///< Spans every sample between the selected ones, since a kernel takes a list of those to use.
    Pass m_pass;
    std::size_t m_sampleAxis;
    Program m_program;
};

} // namespace halocline
