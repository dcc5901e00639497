#include "compute/analysis/linear_model/grouping_scan.h"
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

/// The strongest test so far at each voxel of a slab.
struct SlabLeaders {
    const VoxelSlab& slab;
    SlabTests tests;
    Shape cells = slab.pass.domain().cellsIn(slab.box);
    Values strength = Values(cells.size(), -1);
    Values best = Values(cells.size(), gap);
};

class GroupingScan {
public:
    explicit GroupingScan(const GroupedSamples& samples)
        : m_samples(samples)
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
    }

    void run(VoxelStream& stream, VoxelMaps& maps)
    {
        const std::vector<double> basis = flattened(m_basis);
        m_basis.emplace_back(m_used.size(), 1 / std::sqrt(static_cast<double>(m_used.size())));
        const std::array<int, 2> everyone{0, static_cast<int>(m_used.size())};
        Merges merges = maps.merges();
        merges.push_back(byAdding([this] { return takePeaks(); }, [this](const Values& theirs) { addPeaks(theirs); }));
        stream.run(m_used, basis, 8 * static_cast<double>(m_samples.groupings()), merges, [&](const VoxelSlab& slab) {
            SlabLeaders leaders{
                slab, {slab, {{slab.kernel.kernel, slab.kernel.sampleAxis, slab.kernel.samples, {}}, everyone}}};
            const Vectors values = slab.values(leaders.tests.partial());
            const Index batch = std::max<Index>(
                std::min(slab.pass.job().memory / 16, Index{32} << 20) / (64 * std::ssize(m_used)), 1);
            for (const Box& part : tiles({{0, m_samples.groupings()}}, {batch}))
                addGroupings(leaders, part[0], values);
            maps.add(slab, leaders.tests, std::move(leaders.best));
        });
    }

private:
    Values takePeaks()
    {
        Values own;
        for (const auto& [test, strength, voxel] : peaks)
            own.insert(own.end(), {test.f, test.df1, test.df2, test.eta2, strength, static_cast<double>(voxel)});
        std::ranges::fill(peaks, GroupingPeak());
        return own;
    }

    void addPeaks(const Values& theirs)
    {
        for (std::size_t index = 0; index < peaks.size(); ++index)
            if (const double* p = &theirs[6 * index]; p[4] > peaks[index].strength)
                peaks[index] = {{p[0], p[1], p[2], p[3]}, p[4], static_cast<Index>(p[5])};
    }

    /// `partial` holds the values of the voxels that lack some samples.
    void addGroupings(SlabLeaders& leaders, Range range, const Vectors& partial)
    {
        std::map<FamilyKey, Family> families;
        for (Index index = range.begin; index < range.end; ++index) {
            leaders.slab.pass.job().throwIfStopped();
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
                offer(leaders, index, leaders.tests.partial()[i], testVoxel(partial[i], groupOf, m_covariates));
        }
        for (const auto& [key, family] : families)
            scanFamily(leaders, key, family);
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

    void scanFamily(SlabLeaders& leaders, const FamilyKey& key, const Family& family)
    {
        const VoxelSlab& slab = leaders.slab;
        const ScanTask task{slab.kernel, std::ssize(family.groupings), key.nuisanceRows + key.contrasts,
                            key.nuisanceRows, family.coefficients};
        const ScanResult found = slab.pass.device().scan(task, slab.pass.job());
        slab.pass.job().timings.flops += 2 * static_cast<double>(std::ssize(family.coefficients) * task.voxels());
        const auto testOf = [df1 = static_cast<double>(key.contrasts),
                             df2 = static_cast<double>(key.freedom)](double share) {
            return share > 0 ? VoxelTest{fFromExplained(share, df1, df2), df1, df2, std::min(share, 1.0)} : VoxelTest();
        };
        for (Index design = 0; design < task.designs; ++design)
            offer(leaders, family.groupings[design], found.peakVoxels[design], testOf(found.peaks[design]));
        for (Index voxel = 0; voxel < task.voxels(); ++voxel)
            offer(leaders, family.groupings[found.bestDesigns[voxel]], voxel, testOf(found.best[voxel]));
    }

    /// Degrees of freedom differ between groupings, so they are ranked by p.
    void offer(SlabLeaders& leaders, Index grouping, Index voxel, const VoxelTest& test)
    {
        const double strength = minusLog10Tail(test.f, test.df1, test.df2);
        if (strength > peaks[grouping].strength)
            peaks[grouping] = {test, strength, leaders.cells[voxel]};
        if (strength > leaders.strength[voxel]) {
            leaders.strength[voxel] = strength;
            leaders.tests.set(voxel, test);
            leaders.best[voxel] = static_cast<double>(grouping);
        }
    }

    const GroupedSamples& m_samples;

    std::vector<int> m_used;
    Vectors m_covariates;
    Vectors m_basis;

public:
    std::vector<GroupingPeak> peaks;
    std::set<Index> withSmallGroup;
};

} // namespace

std::vector<GroupingPeak> scanGroupings(const GroupedSamples& samples, VoxelStream& stream, VoxelMaps& maps,
                                        Names& warnings)
{
    GroupingScan scan(samples);
    scan.run(stream, maps);
    Names untested;
    for (Index index = 0; index < samples.groupings(); ++index)
        if (scan.peaks[index].strength < 0)
            untested.push_back(samples.groupingName(index));
    if (!untested.empty())
        warnings.push_back(
            fmt::format("Not tested, for want of two groups or of degrees of freedom: {}.", listed(untested)));
    if (!scan.withSmallGroup.empty())
        warnings.push_back(
            fmt::format("{} groupings have a group of fewer than {} samples, whose p values can be far too low.",
                        scan.withSmallGroup.size(), smallGroup));
    return std::move(scan.peaks);
}

} // namespace halocline
