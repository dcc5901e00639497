#include "compute/analysis/linear_model/permutation_test.h"

#include "compute/core/parallel.h"

#include <algorithm>

namespace halocline {

PermutationTest::PermutationTest(const TestDesign& design, const Rearrangements& rearrangements)
    : m_design(design)
    , m_rearrangements(rearrangements)
    , m_model(design, rearrangements)
    , m_shares(screens() ? rearrangements.count() : 0)
    , m_strengths(rearrangements.count(), noStrength)
{
}

bool PermutationTest::screens() const
{
    return m_design.fixedRows() == 1 && m_design.tail == Tail::Both;
}

SlabTests::Keep PermutationTest::needs() const
{
    return screens() ? SlabTests::Keep::Irregular : SlabTests::Keep::All;
}

void PermutationTest::add(const VoxelSlab& slab, const std::vector<FittedVoxels>& fitted)
{
    Index complete = slab.kernel.voxels();
    for (const FittedVoxels& part : fitted) {
        const bool isComplete = part.columns.kind == FitKind::FitComplete;
        complete -= isComplete ? 0 : part.columns.voxels;
        if (!isComplete || !screens())
            m_model.raise(slab.pass, part.columns, m_strengths);
    }
    if (!screens() || complete == 0)
        return;
    Job& job = slab.pass.job();
    const Index used = std::ssize(m_design.samples);
    for (const Box& some : tiles({{0, m_rearrangements.count()}}, {shufflesInBatch(used * m_model.movingRows(), job)}))
        raiseShares(slab, some[0]);
    job.timings.flops
        += 2 * static_cast<double>(m_rearrangements.count() * m_model.movingRows() * used * slab.kernel.voxels());
}

std::span<const int> PermutationTest::ordersOf(Range shuffles, const Job& job)
{
    const Index used = std::ssize(m_design.samples);
    if (std::exchange(m_ordered, shuffles) != shuffles) {
        m_orders = std::make_unique_for_overwrite<int[]>(shuffles.size() * used);
        inParallel(job, shuffles.size(), 64, [&](Index first, Index end) {
            for (Index index = first; index < end; ++index)
                m_rearrangements.writeOrder(shuffles.begin + index, {&m_orders[index * used], m_design.samples.size()});
        });
    }
    return {m_orders.get(), m_design.samples.size() * shuffles.size()};
}

void PermutationTest::raiseShares(const VoxelSlab& slab, Range shuffles)
{
    const ModelBasis& basis = m_design.basis;
    const std::vector<double> covariates = basis.flatRows({1, basis.nuisance});
    const std::vector<double> contrasts = basis.flatRows({basis.nuisance, std::ssize(basis.rows)});
    ShuffleTask task{slab.withBasis(covariates), contrasts, ordersOf(shuffles, slab.pass.job())};
    for (std::size_t group = 1; m_design.isOneWay() && covariates.empty() && group < m_design.groupStarts.size();
         ++group)
        task.groupSizes.push_back(m_design.groupStarts[group] - m_design.groupStarts[group - 1]);
    const auto known = m_shares.begin() + shuffles.begin;
    const std::vector<double> found = slab.pass.device().largestShares(task, slab.pass.job());
    std::transform(found.begin(), found.end(), known, known, std::ranges::max);
}

NullMaxima PermutationTest::finish() const
{
    const auto df1 = static_cast<double>(m_design.basis.df1());
    const auto df2 = static_cast<double>(m_design.basis.df2());
    Values maxima = m_strengths;
    for (std::size_t shuffle = 0; shuffle < m_shares.size(); ++shuffle)
        maxima[shuffle] = std::max(maxima[shuffle], strengthOfShare(m_shares[shuffle], df1, df2));
    return {std::move(maxima), m_rearrangements.isExact()};
}

} // namespace halocline
