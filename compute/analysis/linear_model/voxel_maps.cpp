#include "compute/analysis/linear_model/voxel_maps.h"

#include <algorithm>

namespace halocline {

VoxelMaps::VoxelMaps(const Domain& domain, const Room& room, const std::vector<Statistic>& others)
{
    std::vector statistics{Statistic::F, Statistic::Df1, Statistic::Df2, Statistic::Eta2, Statistic::Mean};
    statistics.insert(statistics.end(), others.begin(), others.end());
    for (const Statistic statistic : statistics)
        m_arrays.try_emplace(statistic, domain, DomainArray::Covers::Cells, Scalar::Float64, room);
}

void VoxelMaps::add(const VoxelSlab& slab, const SlabTests& tests, Values best)
{
    const Box box = m_arrays.at(Statistic::F).boxOf(slab.box);
    for (auto& [statistic, array] : m_arrays)
        if (statistic != Statistic::Best)
            array.sink().take(box, tests.shared(statistic));
    if (!best.empty())
        m_arrays.at(Statistic::Best).sink().take(box, std::move(best));
    m_counts[All] += static_cast<double>(slab.kernel.voxels());
    const SlabTests::Counts counts = tests.counts();
    m_counts[Untested] += static_cast<double>(counts.untested);
    m_counts[Empty] += static_cast<double>(counts.empty);
    const auto isTested = [f = tests.values(Statistic::F)](int voxel) { return !std::isnan(f[voxel]); };
    m_counts[Partial] += static_cast<double>(std::ranges::count_if(tests.partial(), isTested));
    m_counts[TooSparse] += static_cast<double>(tests.tooSparse());
    m_counts[WithZeros] += static_cast<double>(counts.testedWithZeros);
}

Merges VoxelMaps::merges()
{
    Merges all{bySum(m_counts)};
    for (auto& [statistic, array] : m_arrays)
        all.push_back(byCollecting(array.sink()));
    return all;
}

void VoxelMaps::describe(const std::string& quantity, Result& result) const
{
    const double tested = m_counts[All] - m_counts[Untested];
    std::string text = fmt::format("{:.0f} voxels tested.", tested);
    for (const auto& [count, what] : {std::pair{m_counts[Untested] - m_counts[Empty] - m_counts[TooSparse],
                                                "are constant or have too few samples, and are left out"},
                                      {m_counts[TooSparse], "have fewer samples than --min-samples, and are left out"},
                                      {m_counts[Empty], "are masked or have no data"},
                                      {m_counts[Partial], "lack some samples, and use the rest"}})
        if (count > 0)
            text += fmt::format(" {:.0f} {}.", count, what);
    result.notes.push_back(text);
    // A large map of float32 values has a few exact zeros by chance.
    if (m_counts[WithZeros] > 1e-4 * tested)
        result.warnings.push_back(
            fmt::format("{:.0f} voxels are exactly 0 in some samples and not in others, and those zeros count as data. "
                        "If they mark missing coverage, give --where \"{} != 0\".",
                        m_counts[WithZeros], quantity));
}

Maps VoxelMaps::finish(const Shape& shape)
{
    Maps maps;
    for (auto& [statistic, array] : m_arrays)
        maps[statistic] = array.finish(shape);
    return maps;
}

} // namespace halocline
