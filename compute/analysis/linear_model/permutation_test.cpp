#include "compute/analysis/linear_model/permutation_test.h"

#include "compute/core/parallel.h"

#include <algorithm>

namespace halocline {
namespace {

/// Statistics this close are equal but for rounding, and a tie counts as reaching the observed F.
constexpr double tie = 1e-10;

std::vector<int> samplesByGroup(const Grouping& grouping)
{
    std::vector<int> samples;
    for (int sample = 0; sample < std::ssize(grouping.groupOf); ++sample)
        if (grouping.groupOf[sample] >= 0)
            samples.push_back(sample);
    std::ranges::stable_sort(samples, {}, [&](int sample) { return grouping.groupOf[sample]; });
    return samples;
}

/// Samples with the same group and covariates are of one kind.
std::vector<int> kindsOf(const SortedDesign& design)
{
    std::map<std::vector<double>, int> kinds;
    std::vector<int> kindOf;
    for (std::size_t i = 0; i < design.samples.size(); ++i) {
        std::vector<double> row{static_cast<double>(design.groupOf[i])};
        for (const std::vector<double>& covariate : design.covariates)
            row.push_back(covariate[i]);
        kindOf.push_back(kinds.emplace(row, kinds.size()).first->second);
    }
    return kindOf;
}

} // namespace

SortedDesign::SortedDesign(const Grouping& grouping, const Vectors& allCovariates)
    : samples(samplesByGroup(grouping))
    , groupOf(picked(grouping.groupOf, samples))
    , groupStarts{0}
    , covariates(atSamples(allCovariates, samples))
    , model(groupOf, covariates)
{
    for (const Index size : grouping.sizes())
        groupStarts.push_back(groupStarts.back() + static_cast<int>(size));
}

PermutationTest::PermutationTest(const SortedDesign& design, const std::vector<int>& blocks, Index wanted,
                                 std::uint64_t seed, bool welch)
    : m_design(design)
    , m_shuffles(kindsOf(design), picked(blocks, design.samples), wanted, seed)
    , m_seed(seed)
    , m_welch(welch)
    , m_shares(m_shuffles.count())
    , m_irregularF(m_shuffles.count())
{
}

double PermutationTest::flopsPerValue() const
{
    const std::size_t rows = m_design.model.nuisance.size() + m_design.model.contrasts.size();
    return m_welch ? 0 : 2 * static_cast<double>(m_shuffles.count() * rows);
}

void PermutationTest::add(const VoxelSlab& slab, const Vectors& irregular)
{
    Job& job = slab.pass.job();
    const Index used = std::ssize(m_design.samples);
    const Index rows = std::ssize(m_design.model.nuisance) + std::ssize(m_design.model.contrasts);
    const Index batch = std::max<Index>(std::min(job.memory / 16, Index{32} << 20) / (8 * used * rows), 1);
    const bool anyRegular = std::ssize(irregular) < slab.kernel.voxels();
    for (const Box& some : tiles({{0, m_shuffles.count()}}, {batch})) {
        if (anyRegular)
            raiseShares(slab, some[0]);
        if (!irregular.empty())
            slab.pass.device().raiseLargestF(
                {irregular, m_design.groupStarts, m_design.covariates, ordersOf(some[0], job), m_welch},
                std::span(m_irregularF).subspan(some[0].begin, some[0].size()), job);
    }
    if (anyRegular)
        job.timings.flops += flopsPerValue() * static_cast<double>(used * slab.kernel.voxels());
}

std::span<const int> PermutationTest::ordersOf(Range shuffles, const Job& job)
{
    const Index used = std::ssize(m_design.samples);
    if (std::exchange(m_ordered, shuffles) != shuffles) {
        m_orders = std::make_unique_for_overwrite<int[]>(shuffles.size() * used);
        inParallel(job, shuffles.size(), 64, [&](Index first, Index end) {
            for (Index index = first; index < end; ++index)
                m_shuffles.write(shuffles.begin + index, {&m_orders[index * used], m_design.samples.size()});
        });
    }
    return {m_orders.get(), m_design.samples.size() * shuffles.size()};
}

void PermutationTest::raiseShares(const VoxelSlab& slab, Range shuffles)
{
    const std::vector<double> basis = flattened(m_design.model.nuisance);
    const std::vector<double> contrasts = flattened(m_design.model.contrasts);
    ShuffleTask task{slab.kernel, contrasts};
    task.basis = basis;
    for (std::size_t group = 1; group < m_design.groupStarts.size() && basis.empty(); ++group)
        task.groupSizes.push_back(m_design.groupStarts[group] - m_design.groupStarts[group - 1]);
    task.orders = ordersOf(shuffles, slab.pass.job());
    const auto known = m_shares.begin() + shuffles.begin;
    const std::vector<double> found = slab.pass.device().largestShares(task, slab.pass.job());
    std::transform(found.begin(), found.end(), known, known, std::ranges::max);
}

double PermutationTest::fOf(double share) const
{
    return fFromExplained(share, static_cast<double>(m_design.model.contrasts.size()),
                          static_cast<double>(m_design.model.residualFreedom));
}

void PermutationTest::finish()
{
    m_maxima.resize(m_shares.size());
    std::ranges::transform(m_shares, m_irregularF, m_maxima.begin(),
                           [&](double share, double f) { return std::max(fOf(share + 1e-14), f) * (1 + tie); });
    std::ranges::sort(m_maxima);
}

Values PermutationTest::familyWiseP(std::span<const double> observed, const Job& job) const
{
    const double own = m_shuffles.isExact() ? 0 : 1;
    Values p(observed.size());
    inParallel(job, std::ssize(p), 4096, [&](Index first, Index end) {
        for (Index voxel = first; voxel < end; ++voxel) {
            const auto reaching
                = static_cast<double>(m_maxima.end() - std::ranges::lower_bound(m_maxima, observed[voxel]));
            p[voxel]
                = std::isnan(observed[voxel]) ? gap : (own + reaching) / (own + static_cast<double>(m_maxima.size()));
        }
    });
    return p;
}

std::string PermutationTest::description() const
{
    return m_shuffles.isExact()
               ? fmt::format("Family-wise p is exact, over all {} labellings.", m_shuffles.count())
               : fmt::format("Family-wise p is from {} shuffles, with seed {}.", m_shuffles.count(), m_seed);
}

} // namespace halocline
