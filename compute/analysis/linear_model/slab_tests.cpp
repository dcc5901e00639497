#include "compute/analysis/linear_model/slab_tests.h"

#include "compute/core/parallel.h"

#include <algorithm>
#include <atomic>

namespace halocline {
namespace {

// A contrast's two outputs follow those of the analysis of variance.
constexpr Index effectOutput = anovaOutputs;
constexpr Index errorOutput = anovaOutputs + 1;

constexpr Index voxelsForThread = 8192;

const std::map<Statistic, Index> outputOf{{Statistic::F, AnovaF},
                                          {Statistic::Df1, AnovaDf1},
                                          {Statistic::Df2, AnovaDf2},
                                          {Statistic::Eta2, AnovaEta2},
                                          {Statistic::Mean, AnovaMean},
                                          {Statistic::Effect, effectOutput},
                                          {Statistic::StandardError, errorOutput}};

} // namespace

FittedVoxels FittedVoxels::of(const VoxelSlab& slab, const TestDesign& design, FitKind kind, std::vector<int> listed)
{
    const ModelBasis& basis = design.basis;
    const std::vector<double> rows = basis.flatRows({0, design.welch ? basis.nuisance : std::ssize(basis.rows)});
    FittedVoxels fitted{std::move(listed)};
    fitted.outputs.resize(fitting::fitOutputs * fitted.listed.size());
    const FitTask task{
        slab.withBasis(rows), fitted.listed,        kind,
        basis.nuisance,       basis.meanIsNuisance, design.welch ? design.groupStarts : std::span<const int>()};
    fitted.columns = slab.pass.device().fitVoxels(task, fitted.outputs.data(), slab.pass.job());
    return fitted;
}

VoxelTest FittedVoxels::test(std::size_t place) const
{
    using namespace fitting;
    return {output(FitF, place), output(FitDf1, place), output(FitDf2, place), output(FitEta2, place)};
}

SlabTests::SlabTests(const VoxelSlab& slab, const TestDesign& design)
    : m_slab(slab)
    , m_design(design)
    , m_voxels(slab.kernel.voxels())
    , m_block(slab.pass.device().hostBlock(8 * m_voxels * (design.isSigned ? errorOutput + 1 : Index{anovaOutputs})))
{
    const Index covariates = design.isOneWay() ? design.basis.nuisance - 1 : 0;
    const std::vector<double> basis = design.basis.flatRows({1, covariates > 0 ? std::ssize(design.basis.rows) : 1});
    slab.pass.device().groupStatistics({slab.withBasis(basis), design.groupStarts, covariates, design.welch}, output(0),
                                       slab.pass.job());
    if (design.isSigned)
        std::fill_n(output(effectOutput), 2 * m_voxels, gap);
    findPartial();
}

void SlabTests::findPartial()
{
    const double* const counts = output(AnovaCount);
    const auto all = static_cast<double>(m_design.samples.size());
    const auto isPartial = [all](double count) { return count != all && count != 0; };
    std::atomic hasAny = false;
    inParallel(m_slab.pass.job(), m_voxels, voxelsForThread, [&](Index first, Index end) {
        if (std::any_of(counts + first, counts + end, isPartial))
            hasAny = true;
    });
    for (int voxel = 0, end = hasAny ? static_cast<int>(m_voxels) : 0; voxel < end; ++voxel) {
        if (!isPartial(counts[voxel]))
            continue;
        if (counts[voxel] >= static_cast<double>(m_design.leastSamples)) {
            m_partial.push_back(voxel);
        } else {
            set(voxel, {});
            ++m_tooSparse;
        }
    }
}

std::vector<FittedVoxels> SlabTests::fit(Keep keep)
{
    std::vector<FittedVoxels> parts;
    const auto add = [&](FitKind kind, std::vector<int> listed) {
        if (!listed.empty())
            take(parts.emplace_back(FittedVoxels::of(m_slab, m_design, kind, std::move(listed))));
    };
    if (m_design.welch) {
        if (keep != Keep::None)
            add(FitKind::FitWelch, voxelsWhere([f = output(AnovaF)](int voxel) { return !std::isnan(f[voxel]); }));
        return parts;
    }
    const auto all = static_cast<double>(m_design.samples.size());
    if (!m_design.isOneWay() || keep == Keep::All)
        add(FitKind::FitComplete,
            voxelsWhere([&, counts = output(AnovaCount)](int voxel) { return counts[voxel] == all; }));
    if (!m_design.isOneWay() || m_design.basis.nuisance > 1 || keep != Keep::None)
        add(FitKind::FitWithGaps, m_partial);
    return parts;
}

/// A one-way test that the sums have finished stays, so that it is the same with shuffles and without.
void SlabTests::take(const FittedVoxels& fitted)
{
    const bool lacksTests = fitted.columns.kind == FitKind::FitWithGaps && m_design.basis.nuisance > 1;
    if (m_design.isOneWay() && !lacksTests)
        return;
    for (std::size_t place = 0; place < fitted.listed.size(); ++place) {
        const int voxel = fitted.listed[place];
        set(voxel, fitted.test(place));
        if (m_design.isSigned) {
            output(effectOutput)[voxel] = m_design.basis.effectScale * fitted.output(fitting::FitEffect, place);
            output(errorOutput)[voxel] = m_design.basis.effectScale * fitted.output(fitting::FitError, place);
        }
    }
}

std::vector<int> SlabTests::voxelsWhere(const std::function<bool(int)>& holds) const
{
    std::vector<int> voxels = firstIndices(m_voxels);
    std::erase_if(voxels, std::not_fn(holds));
    return voxels;
}

void SlabTests::set(Index voxel, const VoxelTest& test)
{
    output(AnovaF)[voxel] = test.f;
    output(AnovaDf1)[voxel] = test.df1;
    output(AnovaDf2)[voxel] = test.df2;
    output(AnovaEta2)[voxel] = test.eta2;
}

bool SlabTests::testsAny() const
{
    return std::ranges::any_of(values(Statistic::F), [](double f) { return !std::isnan(f); });
}

SlabTests::Counts SlabTests::counts() const
{
    Counts all;
    inParallel(m_slab.pass.job(), m_voxels, voxelsForThread, [&](Index first, Index end) {
        const auto [f, mean, hasZero] = std::tuple(output(AnovaF), output(AnovaMean), output(AnovaHasZero));
        Counts own;
        for (Index voxel = first; voxel < end; ++voxel) {
            if (std::isnan(f[voxel])) {
                ++own.untested;
                own.empty += std::isnan(mean[voxel]) ? 1 : 0;
            } else {
                own.testedWithZeros += hasZero[voxel] > 0 ? 1 : 0;
            }
        }
        for (const auto count : {&Counts::untested, &Counts::empty, &Counts::testedWithZeros})
            std::atomic_ref(all.*count) += own.*count;
    });
    return all;
}

double* SlabTests::output(Index which) const
{
    return reinterpret_cast<double*>(m_block.get()) + which * m_voxels;
}

std::span<double> SlabTests::values(Statistic statistic) const
{
    return {output(outputOf.at(statistic)), static_cast<std::size_t>(m_voxels)};
}

} // namespace halocline
