#include "compute/analysis/permutation_test.h"

#include "compute/analysis/irregular_voxels.h"

#include <algorithm>

namespace halocline {
namespace {

/// Statistics this close are equal but for rounding, and a tie counts as reaching the observed F.
constexpr double tie = 1e-10;

/// With fewer degrees of freedom, shuffled covariates can explain nearly all, which magnifies rounding.
constexpr Index fewFreedoms = 30;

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
    , m_exactScan(!design.covariates.empty()
                  && design.model.residualFreedom < std::max(fewFreedoms, 4 * std::ssize(design.covariates)))
    , m_rows(design.model.nuisance)
    , m_shares(m_shuffles.count())
    , m_irregularF(m_shuffles.count())
{
    m_rows.insert(m_rows.end(), design.model.contrasts.begin(), design.model.contrasts.end());
}

double PermutationTest::flopsPerValue() const
{
    return m_welch ? 0 : 2 * static_cast<double>(m_shuffles.count() * std::ssize(m_rows));
}

void PermutationTest::add(const VoxelSlab& slab, const Vectors& irregular)
{
    if (irregular.size() < slab.voxels.size())
        scan(slab, combinedOffsets({Walk(m_shuffles.count(), 0, 1)}), m_exactScan);
    Job& job = slab.engine.job();
    const Stopwatch watch(job.timings.compute);
    shuffleOnHost(m_design, m_shuffles, irregular, m_welch, job, m_irregularF);
}

void PermutationTest::scan(const VoxelSlab& slab, const std::vector<Index>& shuffles, bool exact)
{
    Job& job = slab.engine.job();
    const Index used = std::ssize(m_design.samples);
    const Index batch
        = std::max<Index>(std::min(job.memory / 16, Index{32} << 20) / (8 * used * std::ssize(m_rows)), 1);
    const std::vector<double> basis = flattened(m_design.model.nuisance);
    ScanTask task{slab.kernel, 0, std::ssize(m_rows), std::ssize(m_design.model.nuisance)};
    task.basis = basis;
    task.exact = exact;
    for (std::size_t group = 1; group < m_design.groupStarts.size(); ++group)
        task.groupSizes.push_back(m_design.groupStarts[group] - m_design.groupStarts[group - 1]);
    for (Index first = 0; first < std::ssize(shuffles); first += batch) {
        task.designs = std::min(batch, std::ssize(shuffles) - first);
        std::vector<double> coefficients(task.designs * task.rows * used);
        std::vector<int> regroupings(task.nuisanceRows == 0 ? task.designs * used : 0);
        for (Index design = 0; design < task.designs; ++design) {
            const std::vector<int> order = m_shuffles.at(shuffles[first + design]);
            for (Index row = 0; row < task.rows; ++row)
                std::ranges::transform(order, &coefficients[(design * task.rows + row) * used],
                                       [&](int source) { return m_rows[row][source]; });
            for (int position = 0; position < used && !regroupings.empty(); ++position)
                regroupings[design * used + order[position]] = position;
        }
        task.coefficients = coefficients;
        task.regroupings = regroupings;
        const ScanResult found = slab.engine.device().scan(task, job);
        job.timings.flops += 2 * static_cast<double>(std::ssize(coefficients) * task.voxels());
        for (Index design = 0; design < task.designs; ++design)
            m_shares[shuffles[first + design]] = std::max(m_shares[shuffles[first + design]], found.peaks[design]);
    }
}

double PermutationTest::fOf(double share) const
{
    return fFromExplained(share, static_cast<double>(m_design.model.contrasts.size()),
                          static_cast<double>(m_design.model.residualFreedom));
}

Values PermutationTest::familyWiseP(const Values& observed, VoxelStream& stream)
{
    stream.team().combine(m_shares, Team::Combine::Largest);
    stream.team().combine(m_irregularF, Team::Combine::Largest);
    Values sorted = observed;
    std::erase_if(sorted, [](double f) { return std::isnan(f); });
    std::ranges::sort(sorted);
    std::vector<Index> doubtful;
    for (Index shuffle = 0; shuffle < m_shuffles.count() && !m_exactScan && !m_welch; ++shuffle) {
        const double root = std::sqrt(m_shares[shuffle]);
        const auto above = std::ranges::lower_bound(sorted, fOf(std::pow(std::max(root - scanTolerance, 0.0), 2)));
        if (above != sorted.end() && *above <= fOf(std::pow(root + scanTolerance, 2)))
            m_shares[doubtful.emplace_back(shuffle)] = 0;
    }
    if (!doubtful.empty())
        stream.forEachSlab(m_design.samples, {}, flopsPerValue(),
                           [&](const VoxelSlab& slab) { scan(slab, doubtful, true); });

    stream.team().combine(m_shares, Team::Combine::Largest);

    std::vector<double> maxima(m_shares.size());
    std::ranges::transform(m_shares, m_irregularF, maxima.begin(),
                           [&](double share, double f) { return std::max(fOf(share + 1e-14), f) * (1 + tie); });
    std::ranges::sort(maxima);
    const double own = m_shuffles.isExact() ? 0 : 1;
    Values p(observed.size());
    std::ranges::transform(observed, p.begin(), [&](double f) {
        return std::isnan(f) ? gap
                             : (own + static_cast<double>(maxima.end() - std::ranges::lower_bound(maxima, f)))
                                   / (own + static_cast<double>(maxima.size()));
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
