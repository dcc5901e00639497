// A test's q is the least p·n/rank from its own rank up. Counting the tests in narrow buckets of p bounds that ratio in
// each, and shows that most buckets cannot lower it. So only the tests of the others are sorted.

#include "compute/statistics/false_discovery.h"

#include "compute/core/parallel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace halocline {
namespace {

constexpr Index testsPerBucket = 8;
constexpr Index grain = 8192;

class FalseDiscovery {
public:
    FalseDiscovery(std::span<const double> p, double factor, const Job& job)
        : m_p(p)
        , m_factor(factor)
        , m_job(job)
        , m_last(std::ssize(p) / testsPerBucket + 1)
        , m_bucketOf(std::make_unique_for_overwrite<std::uint32_t[]>(p.size()))
        , m_ranks(m_last + 3)
        , m_runs(m_last + 2)
    {
        count();
        chooseBuckets();
        sortChosen();
    }

    Values rates()
    {
        Values leastOf(m_runs.size(), gap);
        double least = 1;
        for (Index bucket = m_last; bucket >= 0; --bucket) {
            Index rank = m_ranks[bucket + 1];
            for (Index test = m_runs[bucket].end - 1; test >= m_runs[bucket].begin; --test)
                m_tests[test].value = least = std::min(least, ratio(m_tests[test].value, rank--));
            leastOf[bucket] = least;
        }
        Values q(m_p.size());
        inParallel(m_job, std::ssize(q), grain, [&](Index first, Index end) {
            for (Index place = first; place < end; ++place)
                q[place] = leastOf[m_bucketOf[place]];
        });
        for (const auto& [value, place] : m_tests)
            q[place] = value;
        return q;
    }

private:
    struct Test {
        double value; ///< Its p, and later its q.
        Index place;
    };

    [[nodiscard]] double adjusted(Index place) const { return std::min(m_p[place] * m_factor, 1.0); }

    [[nodiscard]] double ratio(double p, Index rank) const
    {
        return p * static_cast<double>(m_ranks[m_last + 1]) / static_cast<double>(rank);
    }

    /// Gaps go in a bucket past the last.
    void count()
    {
        inParallel(m_job, std::ssize(m_p), grain, [&, last = static_cast<double>(m_last)](Index first, Index end) {
            for (Index place = first; place < end; ++place)
                m_bucketOf[place]
                    = static_cast<std::uint32_t>(std::isnan(m_p[place]) ? last + 1 : adjusted(place) * last);
        });
        for (const std::uint32_t bucket : std::span(m_bucketOf.get(), m_p.size()))
            ++m_ranks[bucket + 1];
        std::partial_sum(m_ranks.begin(), m_ranks.end(), m_ranks.begin());
    }

    /// Makes room for the tests of each bucket that might lower the least ratio of those above it.
    void chooseBuckets()
    {
        double least = 1;
        Index chosen = 0;
        for (Index bucket = m_last; bucket >= 0; --bucket) {
            const Index size = m_ranks[bucket + 1] - m_ranks[bucket];
            const double perWidth = ratio(1 / static_cast<double>(m_last), m_ranks[bucket + 1]);
            // Its edges are moved out a little, for rounding.
            if (size == 0 || (static_cast<double>(bucket) - 0.01) * perWidth >= least)
                continue;
            least = std::min(least, (static_cast<double>(bucket) + 1.01) * perWidth);
            chosen += size;
            m_runs[bucket] = {chosen, chosen};
        }
        m_tests.resize(chosen);
    }

    /// Each run is filled from its end.
    void sortChosen()
    {
        for (Index place = 0; place < std::ssize(m_p); ++place)
            if (Range& run = m_runs[m_bucketOf[place]]; run.end > 0)
                m_tests[--run.begin] = {adjusted(place), place};
        inParallel(m_job, m_last + 1, 256, [&](Index first, Index end) {
            for (const Range& run : std::span(m_runs).subspan(first, end - first))
                std::ranges::sort(m_tests.begin() + run.begin, m_tests.begin() + run.end, {}, &Test::value);
        });
    }

    std::span<const double> m_p;
    double m_factor;
    const Job& m_job;
    Index m_last; ///< The bucket of p = 1.
    std::unique_ptr<std::uint32_t[]> m_bucketOf;
    std::vector<Index> m_ranks; ///< How many tests lie below each bucket.
    std::vector<Range> m_runs; ///< Of `m_tests`, for each bucket. Empty unless it was chosen.
    std::vector<Test> m_tests;
};

} // namespace

Values falseDiscoveryRates(std::span<const double> p, double factor, const Job& job)
{
    return FalseDiscovery(p, factor, job).rates();
}

} // namespace halocline
