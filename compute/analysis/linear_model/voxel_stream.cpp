#include "compute/analysis/linear_model/voxel_stream.h"

#include "compute/device/anova.h"

namespace halocline {
namespace {

/// Joins the voxel axes that are contiguous, and leaves at least one.
SampleKernel simplifiedKernel(Kernel kernel, std::size_t sampleAxis)
{
    ReduceTask task{std::move(kernel), {}, {}};
    task.reduced.resize(task.kernel.extents.size());
    task.reduced[sampleAxis] = true;
    task = task.simplified();
    if (task.kernel.extents.size() == 1) {
        task.kernel.extents.push_back(1);
        for (Operand& operand : task.kernel.operands)
            operand.walks.emplace_back(1, 0, 0);
    }
    return {std::move(task.kernel),
            static_cast<std::size_t>(std::ranges::find(task.reduced, true) - task.reduced.begin())};
}

Patch spanningSamples(Study& study, const Patch& patch, const std::string& sampleAxis)
{
    Patch spanning{study.kept(patch.node), patch.region};
    Indices& samples = spanning.region[findAxis(study.graph()[patch.node].grid, sampleAxis)];
    samples = samples.span();
    return spanning;
}

} // namespace

VoxelStream::VoxelStream(Study& study, const Patch& patch, const std::string& sampleAxis)
    : m_selected(patch.region[findAxis(study.graph()[patch.node].grid, sampleAxis)])
    , m_patch(spanningSamples(study, patch, sampleAxis))
    , m_pass(study.pass(m_patch, {}, {sampleAxis}))
    , m_sampleAxis(domain().find(sampleAxis))
    , m_program(m_pass.program(m_patch, {m_patch.node}))
{
}

void VoxelStream::run(std::span<const int> samples, double flopsPerValue, const Merges& merges,
                      const std::function<void(const VoxelSlab&)>& visit)
{
    std::vector<int> places;
    for (const int sample : samples)
        places.push_back(static_cast<int>(m_selected.at(sample) - m_selected.span().begin));
    const PassCost cost{.bytesPerCell = Index{8} * anovaOutputs, .bytesPerPoint = 8, .flopsPerPoint = flopsPerValue};
    m_pass.run(cost, merges, [&](const Slab& slab) {
        SampleKernel kernel = simplifiedKernel(slab.bind(m_program), m_sampleAxis);
        kernel.samples = places;
        visit({m_pass, std::move(kernel), slab.box});
    });
}

Index VoxelStream::voxelOf(Index cell, const std::vector<Dimension>& axes) const
{
    const Shape strides = domain().cellStrides(domain().shape());
    Index voxel = 0;
    for (const Dimension& dim : axes) {
        const int axis = domain().find(dim.key());
        voxel = voxel * dim.size + (axis < 0 ? 0 : cell / strides[axis] % dim.size);
    }
    return voxel;
}

} // namespace halocline
