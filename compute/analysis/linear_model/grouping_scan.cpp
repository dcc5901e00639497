#include "compute/analysis/linear_model/voxel_maps.h"
#include "compute/statistics/distributions.h"

#include <set>

namespace halocline {
namespace {

/// Groupings with the same rows and degrees of freedom, whose shares can be compared as they are.
struct Family {
    std::vector<Index> groupings;
    std::vector<double> coefficients;
};

struct FamilyKey {
    Index nuisanceRows, contrasts, freedom;

    auto operator<=>(const FamilyKey&) const = default;
};

class GroupingScan {
public:
    GroupingScan(const GroupedSamples& samples, VoxelMaps& maps)
        : m_samples(samples)
        , m_maps(maps)
        , m_strength(maps.f.size(), -1)
        , peaks(samples.groupings())
    {
        for (int sample = 0; sample < samples.count(); ++sample)
            if (samples.isComplete(sample))
                m_used.push_back(sample);
        if (m_used.size() < 3)
            throw Error("Only {} samples have every covariate.", m_used.size());
        m_covariates = atSamples(samples.covariates().columns, m_used);
        const Model common(std::vector<int>(m_used.size()), m_covariates);
        samples.requireIndependentCovariates(common);
        m_basis = common.nuisance;
        m_maps.best.assign(maps.f.size(), gap);
    }

    void run(VoxelStream& stream)
    {
        const std::vector<double> basis = flattened(m_basis);
        m_basis.emplace_back(m_used.size(), 1 / std::sqrt(static_cast<double>(m_used.size())));
        const std::array<int, 2> everyone{0, static_cast<int>(m_used.size())};
        stream.forEachSlab(m_used, basis, 8 * static_cast<double>(m_samples.groupings()), [&](const VoxelSlab& slab) {
            const std::vector<Index> partial
                = m_maps.take(slab, {{slab.kernel.kernel, slab.kernel.sampleAxis, m_used, {}}, everyone});
            const Vectors values = slab.values(partial);
            const Index batch = std::max<Index>(
                std::min(slab.engine.job().memory / 16, Index{32} << 20) / (64 * std::ssize(m_used)), 1);
            for (const Box& part : tiles({{0, m_samples.groupings()}}, {batch}))
                addGroupings(slab, part[0], partial, values);
        });
        m_maps.share(stream.team());
        sharePeaks(stream.team());
    }

private:
    void sharePeaks(Team& team)
    {
        std::vector<double> own;
        for (const auto& [test, strength, voxel] : peaks)
            own.insert(own.end(), {test.f, test.df1, test.df2, test.eta2, strength, static_cast<double>(voxel)});
        std::ranges::fill(peaks, GroupingPeak());
        team.visitEach(own, [&](const std::vector<double>& theirs) {
            for (std::size_t index = 0; index < peaks.size(); ++index)
                if (const double* p = &theirs[6 * index]; p[4] > peaks[index].strength)
                    peaks[index] = {{p[0], p[1], p[2], p[3]}, p[4], static_cast<Index>(p[5])};
        });
    }

    void addGroupings(const VoxelSlab& slab, Range range, const std::vector<Index>& partial, const Vectors& values)
    {
        std::map<FamilyKey, Family> families;
        for (Index index = range.begin; index < range.end; ++index) {
            slab.engine.job().throwIfStopped();
            const Grouping grouping = m_samples.grouping(index);
            std::vector<int> groupOf;
            for (const int sample : m_used)
                groupOf.push_back(grouping.groupOf[sample]);
            const Model model(groupOf, m_covariates);
            if (!model.isTestable())
                continue;
            if (std::ranges::min(grouping.sizes()) < smallGroup)
                withSmallGroup.insert(index);
            const Vectors dropped = droppedSamples(model);
            Family& family = families[{std::ssize(dropped), std::ssize(model.contrasts), model.residualFreedom}];
            family.groupings.push_back(index);
            for (const Vectors* rows : {&dropped, &model.contrasts})
                std::ranges::copy(flattened(*rows), std::back_inserter(family.coefficients));
            for (std::size_t i = 0; i < partial.size(); ++i)
                offer(index, slab.voxels[partial[i]], testVoxel(values[i], groupOf, m_covariates));
        }
        for (const auto& [key, family] : families)
            scanFamily(slab, key, family);
    }

    /// Leaving a sample out is the same as fitting it a parameter of its own.
    [[nodiscard]] Vectors droppedSamples(const Model& model) const
    {
        Vectors indicators;
        for (std::size_t i = 0; i < m_used.size(); ++i)
            if (!model.used[i])
                indicators.emplace_back(m_used.size())[i] = 1;
        return extension(m_basis, indicators);
    }

    void scanFamily(const VoxelSlab& slab, const FamilyKey& key, const Family& family)
    {
        const ScanTask task{slab.kernel, std::ssize(family.groupings), key.nuisanceRows + key.contrasts,
                            key.nuisanceRows, family.coefficients};
        const ScanResult found = slab.engine.device().scan(task, slab.engine.job());
        slab.engine.job().timings.flops += 2 * static_cast<double>(std::ssize(family.coefficients) * task.voxels());
        const auto testOf = [df1 = static_cast<double>(key.contrasts),
                             df2 = static_cast<double>(key.freedom)](double share) {
            return share > 0 ? VoxelTest{fFromExplained(share, df1, df2), df1, df2, std::min(share, 1.0)} : VoxelTest();
        };
        for (Index design = 0; design < task.designs; ++design)
            offer(family.groupings[design], slab.voxels[found.peakVoxels[design]], testOf(found.peaks[design]));
        for (Index voxel = 0; voxel < task.voxels(); ++voxel)
            offer(family.groupings[found.bestDesigns[voxel]], slab.voxels[voxel], testOf(found.best[voxel]));
    }

    /// Degrees of freedom differ between groupings, so they are ranked by p.
    void offer(Index grouping, Index voxel, const VoxelTest& test)
    {
        const double strength = minusLog10Tail(test.f, test.df1, test.df2);
        if (strength > peaks[grouping].strength)
            peaks[grouping] = {test, strength, voxel};
        if (strength > m_strength[voxel]) {
            m_strength[voxel] = strength;
            m_maps.set(voxel, test);
            m_maps.best[voxel] = static_cast<double>(grouping);
        }
    }

    const GroupedSamples& m_samples;
    VoxelMaps& m_maps;
    Values m_strength;
    std::vector<int> m_used;
    Vectors m_covariates;
    Vectors m_basis;

public:
    std::vector<GroupingPeak> peaks;
    std::set<Index> withSmallGroup;
};

} // namespace

std::vector<GroupingPeak> scanGroupings(const GroupedSamples& samples, VoxelStream& stream, VoxelMaps& maps,
                                        Result& result)
{
    GroupingScan scan(samples, maps);
    scan.run(stream);
    Names untested;
    for (Index index = 0; index < samples.groupings(); ++index)
        if (scan.peaks[index].strength < 0)
            untested.push_back(samples.groupingName(index));
    if (!untested.empty())
        result.warnings.push_back(
            fmt::format("Not tested, for want of two groups or of degrees of freedom: {}.", listed(untested)));
    if (!scan.withSmallGroup.empty())
        result.warnings.push_back(
            fmt::format("{} groupings have a group of fewer than {} samples, whose p values can be far too low.",
                        scan.withSmallGroup.size(), smallGroup));
    return std::move(scan.peaks);
}

} // namespace halocline
