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

} // namespace

Vectors VoxelSlab::values(const std::vector<Index>& local) const
{
    if (local.empty())
        return {};
    const Shape& extents = kernel.kernel.extents;
    const std::vector<double> all
        = engine.device().reduce({kernel.kernel, std::vector<bool>(extents.size()), {Reduction::Sum}}, engine.job());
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

VoxelStream::VoxelStream(Study& study, Engine& engine, const Patch& patch, const std::string& sampleAxis)
    : m_engine(engine)
    , m_domain(Domain::of(study.graph(), patch, {}, {sampleAxis}))
    , m_sampleAxis(m_domain.find(sampleAxis))
    , m_order(m_domain.cellWalks(study.graph()[patch.node].grid, patch.region))
{
    const NodeId node = study.kept(patch.node);
    study.means().resolve({{node, patch.region}});
    Lowering lowering(study.graph(), study.means().known(), m_accesses);
    m_program
        = lowering.builder().extract({lowering.lower(node, m_domain.maps(study.graph()[node].grid, patch.region))});
}

void VoxelStream::forEachSlab(std::span<const int> samples, std::span<const double> basis, double flopsPerValue,
                              const std::function<void(const VoxelSlab&)>& visit)
{
    const PassCost cost{.bytesPerCell = Index{8} * anovaOutputs, .bytesPerPoint = 8, .flopsPerPoint = flopsPerValue};
    streamSlabs(m_engine, m_domain, m_accesses, cost, [&](const Slab& slab) {
        SampleKernel kernel = simplifiedKernel(slab.bind(m_program, slab.box), m_sampleAxis);
        kernel.samples = samples;
        kernel.basis = basis;
        visit({m_engine, std::move(kernel), m_domain.cellsIn(slab.box)});
    });
}

Index VoxelStream::indexAlong(const std::string& key, Index voxel) const
{
    const int axis = m_domain.find(key);
    return axis < 0 ? 0 : voxel / m_domain.cellStrides(m_domain.shape())[axis] % m_domain.axes[axis].extent;
}

std::vector<double> flattened(const Vectors& vectors)
{
    std::vector<double> all;
    for (const std::vector<double>& vector : vectors)
        all.insert(all.end(), vector.begin(), vector.end());
    return all;
}

Vectors atSamples(const Vectors& vectors, const std::vector<int>& samples)
{
    Vectors result;
    for (const std::vector<double>& vector : vectors)
        result.push_back(picked(vector, samples));
    return result;
}

} // namespace halocline
