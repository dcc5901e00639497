#include "compute/analysis/linear_model/voxel_maps.h"

#include "compute/device/anova.h"

#include <algorithm>

namespace halocline {
namespace {

const std::map<Statistic, AnovaOutput> outputOf{{Statistic::F, AnovaF},
                                                {Statistic::Df1, AnovaDf1},
                                                {Statistic::Df2, AnovaDf2},
                                                {Statistic::Eta2, AnovaEta2},
                                                {Statistic::Mean, AnovaMean}};

double gapsIn(std::span<const double> values)
{
    return static_cast<double>(std::ranges::count_if(values, [](double value) { return std::isnan(value); }));
}

} // namespace

SlabTests::SlabTests(const VoxelSlab& slab, const GroupTask& task)
    : m_voxels(task.voxels())
    , m_block(slab.pass.device().hostBlock(8 * m_voxels * anovaOutputs))
{
    auto* const found = reinterpret_cast<double*>(m_block.get());
    slab.pass.device().groupStatistics(task, found, slab.pass.job());
    const double* const counts = found + AnovaCount * m_voxels;
    for (Index voxel = 0; voxel < m_voxels; ++voxel)
        if (counts[voxel] > 0 && counts[voxel] < static_cast<double>(task.samples.size()))
            m_partial.push_back(voxel);
}

void SlabTests::set(Index voxel, const VoxelTest& test)
{
    auto* const found = reinterpret_cast<double*>(m_block.get()) + voxel;
    found[AnovaF * m_voxels] = test.f;
    found[AnovaDf1 * m_voxels] = test.df1;
    found[AnovaDf2 * m_voxels] = test.df2;
    found[AnovaEta2 * m_voxels] = test.eta2;
}

std::span<double> SlabTests::values(Statistic statistic) const
{
    return {reinterpret_cast<double*>(m_block.get()) + outputOf.at(statistic) * m_voxels,
            static_cast<std::size_t>(m_voxels)};
}

VoxelMaps::VoxelMaps(const Domain& domain, const Room& room, bool withBest)
{
    for (const auto& [statistic, output] : outputOf)
        m_arrays.try_emplace(statistic, domain, DomainArray::Covers::Cells, Scalar::Float64, room);
    if (withBest)
        m_arrays.try_emplace(Statistic::Best, domain, DomainArray::Covers::Cells, Scalar::Float64, room);
}

void VoxelMaps::add(const VoxelSlab& slab, const SlabTests& tests, Values best)
{
    const Box box = m_arrays.at(Statistic::F).boxOf(slab.box);
    for (const auto& [statistic, output] : outputOf)
        m_arrays.at(statistic).sink().take(box, tests.shared(statistic));
    if (!best.empty())
        m_arrays.at(Statistic::Best).sink().take(box, std::move(best));
    m_counts[All] += static_cast<double>(slab.kernel.voxels());
    m_counts[Untested] += gapsIn(tests.values(Statistic::F));
    m_counts[Empty] += gapsIn(tests.values(Statistic::Mean));
    m_counts[Partial] += static_cast<double>(tests.partial().size());
}

Merges VoxelMaps::merges()
{
    Merges all{bySum(m_counts)};
    for (auto& [statistic, array] : m_arrays)
        all.push_back(byCollecting(array.sink()));
    return all;
}

std::string VoxelMaps::tally() const
{
    std::string text = fmt::format("{:.0f} voxels tested.", m_counts[All] - m_counts[Untested]);
    for (const auto& [count, what] :
         {std::pair{m_counts[Untested] - m_counts[Empty], "are constant or have too few samples, and are left out"},
          {m_counts[Empty], "are masked or have no data"},
          {m_counts[Partial], "lack some samples, and use the rest"}})
        if (count > 0)
            text += fmt::format(" {:.0f} {}.", count, what);
    return text;
}

std::map<Statistic, SourcePtr> VoxelMaps::finish(const Shape& shape)
{
    std::map<Statistic, SourcePtr> maps;
    for (auto& [statistic, array] : m_arrays)
        maps[statistic] = array.finish(shape);
    return maps;
}

} // namespace halocline
