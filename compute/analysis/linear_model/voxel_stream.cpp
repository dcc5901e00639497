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

Vectors VoxelSlab::values(const std::vector<Index>& local) const
{
    if (local.empty())
        return {};
    const Shape& extents = kernel.kernel.extents;
    const std::vector<double> all
        = pass.device().reduce({kernel.kernel, std::vector<bool>(extents.size()), {Reduction::Sum}}, pass.job());
    const Index stride = denseStrides(extents)[kernel.sampleAxis];
    Vectors columns(local.size(), std::vector<double>(kernel.samples.size()));
    // Neighbouring voxels share cache lines, so a few are taken together.
    for (const Box& some : tiles({{0, std::ssize(local)}}, {16})) {
        Shape firsts;
        for (const Index voxel : std::span(local).subspan(some[0].begin, some[0].size()))
            firsts.push_back(voxel / stride * extents[kernel.sampleAxis] * stride + voxel % stride);
        for (std::size_t position = 0; position < kernel.samples.size(); ++position)
            for (std::size_t i = 0; i < firsts.size(); ++i)
                columns[some[0].begin + i][position] = all[firsts[i] + kernel.samples[position] * stride];
    }
    return columns;
}

VoxelStream::VoxelStream(Study& study, const Patch& patch, const std::string& sampleAxis)
    : m_selected(patch.region[findAxis(study.graph()[patch.node].grid, sampleAxis)])
    , m_patch(spanningSamples(study, patch, sampleAxis))
    , m_pass(study.pass(m_patch, {}, {sampleAxis}))
    , m_sampleAxis(domain().find(sampleAxis))
    , m_program(m_pass.program(m_patch, {m_patch.node}))
{
}

void VoxelStream::run(std::span<const int> samples, std::span<const double> basis, double flopsPerValue,
                      const Merges& merges, const std::function<void(const VoxelSlab&)>& visit)
{
    std::vector<int> places;
    for (const int sample : samples)
        places.push_back(static_cast<int>(m_selected.at(sample) - m_selected.span().begin));
    const PassCost cost{.bytesPerCell = Index{8} * anovaOutputs, .bytesPerPoint = 8, .flopsPerPoint = flopsPerValue};
    m_pass.run(cost, merges, [&](const Slab& slab) {
        SampleKernel kernel = simplifiedKernel(slab.bind(m_program), m_sampleAxis);
        kernel.samples = places;
        kernel.basis = basis;
        visit({m_pass, std::move(kernel), slab.box});
    });
}

Index VoxelStream::indexAlong(const std::string& key, Index voxel) const
{
    const int axis = domain().find(key);
    return axis < 0 ? 0 : voxel / domain().cellStrides(domain().shape())[axis] % domain().axes[axis].extent;
}

} // namespace halocline
