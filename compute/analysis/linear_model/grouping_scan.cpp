#include "compute/analysis/linear_model/grouping_scan.h"

#include "compute/analysis/linear_model/shuffled_model.h"
#include "compute/core/parallel.h"
#include "compute/statistics/distributions.h"

#include <set>

namespace halocline {
namespace {

/// Groupings with the same rows and degrees of freedom, whose shares can be compared as they are.
struct Family {
    std::vector<Index> groupings;
    std::vector<double> coefficients; ///< The rows that each adds to the shared ones.
    std::vector<double> moving; ///< For shuffles: those, each time after the covariates' rows.
};

struct FamilyKey {
    Index droppedRows, contrasts, freedom;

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

/// The shared basis with a grouping's rows. Leaving a sample out is the same as fitting it a parameter of its own.
ModelBasis basisWith(ModelBasis basis, const Predictor& grouping)
{
    const std::size_t samples = basis.rows[0].size();
    Vectors dropped;
    Vectors tested(grouping.isFactor() ? grouping.labels.size() : 1, std::vector<double>(samples));
    for (std::size_t i = 0; i < samples; ++i) {
        if (!grouping.has(static_cast<Index>(i)))
            dropped.emplace_back(samples)[i] = 1;
        else if (grouping.isFactor())
            tested[grouping.groupOf[i]][i] = 1;
        else
            tested[0][i] = grouping.numbers[i];
    }
    std::ranges::copy(extension(basis.rows, dropped), std::back_inserter(basis.rows));
    basis.nuisance = std::ssize(basis.rows);
    std::ranges::copy(extension(basis.rows, tested), std::back_inserter(basis.rows));
    return basis;
}

class GroupingScan {
public:
    GroupingScan(const SampleTables& tables, const TestDesign& shared,
                 const std::optional<Rearrangements>& rearrangements)
        : columns(tables.groupings())
        , peaks(columns.size())
        , strengths(rearrangements ? rearrangements->count() : 0)
        , m_tables(tables)
        , m_shared(shared)
        , m_rearrangements(rearrangements)
        , m_covariates(shared.basis.flatRows({1, shared.basis.nuisance}))
    {
    }

    void run(VoxelStream& stream, VoxelMaps& maps)
    {
        Merges merges = maps.merges();
        merges.push_back(byAdding([this] { return takePeaks(); }, [this](const Values& theirs) { addPeaks(theirs); }));
        merges.push_back(byLargest(strengths));
        const double flops = 8 * static_cast<double>(columns.size() * (strengths.size() + 1));
        stream.run(m_shared.samples, flops, merges, [&](const VoxelSlab& slab) {
            SlabLeaders leaders{slab, {slab, m_shared}};
            const Index batch = shufflesInBatch(8 * std::ssize(m_shared.samples), slab.pass.job());
            for (const Box& part : tiles({{0, std::ssize(columns)}}, {batch}))
                addGroupings(leaders, part[0]);
            maps.add(slab, leaders.tests, std::move(leaders.best));
        });
    }

    Shape columns;
    std::vector<GroupingPeak> peaks;
    Values strengths; ///< The largest of each rearrangement.
    std::set<Index> withSmallGroup;

private:
    Values takePeaks()
    {
        Values own;
        for (const auto& [test, strength, cell] : peaks)
            own.insert(own.end(), {test.f, test.df1, test.df2, test.eta2, strength, static_cast<double>(cell)});
        std::ranges::fill(peaks, GroupingPeak());
        return own;
    }

    void addPeaks(const Values& theirs)
    {
        for (std::size_t index = 0; index < peaks.size(); ++index)
            if (const double* p = &theirs[6 * index]; p[4] > peaks[index].strength)
                peaks[index] = {{p[0], p[1], p[2], p[3]}, p[4], static_cast<Index>(p[5])};
    }

    void addGroupings(SlabLeaders& leaders, Range range)
    {
        std::map<FamilyKey, Family> families;
        TestDesign design = m_shared;
        for (Index index = range.begin; index < range.end; ++index) {
            leaders.slab.pass.job().throwIfStopped();
            const Predictor grouping = m_tables.grouping(columns[index]).at(m_shared.samples);
            const ModelBasis& basis = design.basis = basisWith(m_shared.basis, grouping);
            if (basis.df1() < 1 || basis.df2() < 1)
                continue;
            if (grouping.isFactor() && std::ranges::min(grouping.sizes()) < smallGroup)
                withSmallGroup.insert(index);
            Family& family = families[{basis.nuisance - m_shared.basis.nuisance, basis.df1(), basis.df2()}];
            family.groupings.push_back(index);
            const Index end = std::ssize(basis.rows);
            std::ranges::copy(basis.flatRows({m_shared.basis.nuisance, end}), std::back_inserter(family.coefficients));
            if (m_rearrangements)
                std::ranges::copy(basis.flatRows({1, end}), std::back_inserter(family.moving));
            if (!leaders.tests.partial().empty())
                addVoxelsWithGaps(leaders, index, design);
        }
        for (const auto& [key, family] : families) {
            scanFamily(leaders, key, family);
            if (m_rearrangements)
                shuffleFamily(leaders.slab, key, family);
        }
    }

    void addVoxelsWithGaps(SlabLeaders& leaders, Index grouping, const TestDesign& design)
    {
        const auto fitted = FittedVoxels::of(leaders.slab, design, FitKind::FitWithGaps, leaders.tests.partial());
        for (std::size_t place = 0; place < fitted.listed.size(); ++place)
            offer(leaders, grouping, fitted.listed[place], fitted.test(place));
        if (m_rearrangements)
            ShuffledModel(design, *m_rearrangements).raise(leaders.slab.pass, fitted.columns, strengths);
    }

    [[nodiscard]] ScanResult scan(const VoxelSlab& slab, std::span<const double> coefficients, Index nuisanceRows,
                                  Index contrasts) const
    {
        const Index rows = nuisanceRows + contrasts;
        const Index designs = std::ssize(coefficients) / (rows * std::ssize(m_shared.samples));
        slab.pass.job().timings.flops += 2 * static_cast<double>(std::ssize(coefficients) * slab.kernel.voxels());
        return slab.pass.device().scan({slab.withBasis(m_covariates), designs, rows, nuisanceRows, coefficients},
                                       slab.pass.job());
    }

    void scanFamily(SlabLeaders& leaders, const FamilyKey& key, const Family& family)
    {
        const ScanResult found = scan(leaders.slab, family.coefficients, key.droppedRows, key.contrasts);
        const auto testOf = [df1 = static_cast<double>(key.contrasts),
                             df2 = static_cast<double>(key.freedom)](double share) {
            return share > 0 ? VoxelTest{fFromExplained(share, df1, df2), df1, df2, std::min(share, 1.0)} : VoxelTest();
        };
        for (std::size_t design = 0; design < family.groupings.size(); ++design)
            offer(leaders, family.groupings[design], found.peakVoxels[design], testOf(found.peaks[design]));
        for (Index voxel = 0; voxel < std::ssize(found.best); ++voxel)
            offer(leaders, family.groupings[found.bestDesigns[voxel]], voxel, testOf(found.best[voxel]));
    }

    /// Each grouping under each shuffle is one more design to scan.
    void shuffleFamily(const VoxelSlab& slab, const FamilyKey& key, const Family& family)
    {
        const Index each = std::ssize(family.moving);
        std::vector<double> rows;
        for (const Box& some : tiles({{0, std::ssize(strengths)}}, {shufflesInBatch(each, slab.pass.job())})) {
            const Range shuffles = some[0];
            rows.resize(shuffles.size() * each);
            inParallel(slab.pass.job(), shuffles.size(), 1, [&](Index own, Index) {
                m_rearrangements->apply(shuffles.begin + own, family.moving, &rows[own * each]);
            });
            const Values shares = scan(slab, rows, m_shared.basis.nuisance - 1 + key.droppedRows, key.contrasts).peaks;
            for (Index own = 0; own < shuffles.size(); ++own) {
                const std::size_t count = family.groupings.size();
                const double share = std::ranges::max(std::span(shares).subspan(own * count, count));
                double& known = strengths[shuffles.begin + own];
                known = std::max(known, strengthOfShare(share, static_cast<double>(key.contrasts),
                                                        static_cast<double>(key.freedom)));
            }
        }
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

    const SampleTables& m_tables;
    const TestDesign& m_shared;
    const std::optional<Rearrangements>& m_rearrangements;
    std::vector<double> m_covariates;
};

} // namespace

TestDesign sharedDesignOf(const SampleTables& tables, const Request& request, const std::string& quantity,
                          Result& result)
{
    const std::size_t groupings = tables.groupings().size();
    if (request.welch || request.tfce || *request.cluster || request.flipSigns || *request.tail != Tail::Both
        || !request.test.empty() || !request.contrast.empty())
        throw UsageError(
            "--test, --contrast, --tail, --welch, --cluster, --tfce and --flip-signs take one grouping, and "
            "there are {}. Name one with --column.",
            groupings);
    const SampleModel model = sampleModelOf(tables, request, std::nullopt, result);
    const Index count = std::ssize(model.samples);
    if (count < 3)
        throw Error("Only {} samples have every covariate.", count);
    TestDesign design{.samples = model.samples,
                      .groupStarts = {0, static_cast<int>(count)},
                      .basis = {},
                      .scheme = exchangeabilityOf(tables, request, model.samples),
                      .leastSamples = request.minSamples->of(count)};
    design.basis.rows = extension({}, model.matrix.columns);
    design.basis.nuisance = std::ssize(design.basis.rows);
    design.basis.constantInBlocks = 1;
    design.basis.meanIsNuisance = true;
    design.scheme.kindOf = firstIndices(count);
    requireEqualBlocks(design.scheme, request);
    const ModelFormula& others = model.matrix.formula;
    result.report.method
        = fmt::format("{}F of {} by the best of {} groupings{}", request.additive ? "Additive " : "", quantity,
                      groupings, others.terms.empty() ? "" : ", allowing for " + others.text());
    result.notes.push_back(fmt::format("{} groupings of {} samples.", groupings, tables.count()));
    return design;
}

ScanOutcome scanGroupings(const SampleTables& tables, const TestDesign& shared,
                          const std::optional<Rearrangements>& rearrangements, VoxelStream& stream, VoxelMaps& maps,
                          Names& warnings)
{
    GroupingScan scan(tables, shared, rearrangements);
    scan.run(stream, maps);
    Names untested;
    for (std::size_t index = 0; index < scan.columns.size(); ++index)
        if (scan.peaks[index].strength < 0)
            untested.push_back(tables.main().table.headings[scan.columns[index]]);
    if (!untested.empty())
        warnings.push_back(
            fmt::format("Not tested, for want of two groups or of degrees of freedom: {}.", listed(untested)));
    if (!scan.withSmallGroup.empty())
        warnings.push_back(
            fmt::format("{} groupings have a group of fewer than {} samples, whose p values can be far too low.",
                        scan.withSmallGroup.size(), smallGroup));
    ScanOutcome outcome{std::move(scan.peaks)};
    if (rearrangements)
        outcome.maxima.emplace(std::move(scan.strengths), rearrangements->isExact());
    return outcome;
}

} // namespace halocline
