#include "compute/statistics/false_discovery.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace halocline {
namespace {

struct Test {
    double p;
    Index place;
};

/// The tests in buckets of equal width in p, each unsorted. The buckets are about as many as the tests.
class Buckets {
public:
    Buckets(const Values& p, double factor)
        : m_starts(p.size() / 2 + 3)
    {
        const auto last = static_cast<double>(count() - 1);
        const auto bucketOf = [&](double own) { return static_cast<Index>(std::min(own * factor, 1.0) * last); };
        for (const double own : p)
            if (!std::isnan(own))
                ++m_starts[bucketOf(own) + 2];
        std::partial_sum(m_starts.begin(), m_starts.end(), m_starts.begin());
        m_tests = std::make_unique_for_overwrite<Test[]>(m_starts.back());
        for (Index place = 0; place < std::ssize(p); ++place)
            if (!std::isnan(p[place]))
                m_tests[m_starts[bucketOf(p[place]) + 1]++] = {std::min(p[place] * factor, 1.0), place};
    }

    [[nodiscard]] Index count() const { return std::ssize(m_starts) - 2; }
    /// How many tests lie in the buckets before.
    [[nodiscard]] Index start(Index bucket) const { return m_starts[bucket]; }
    [[nodiscard]] Test* tests() const { return m_tests.get(); }

private:
    std::vector<Index> m_starts;
    std::unique_ptr<Test[]> m_tests;
};

} // namespace

// A test's q is the least p·n/rank from its own rank up. Going down from the largest p, a bucket needs sorting only if
// it could lower that least value, and most cannot.
Values falseDiscoveryRates(const Values& p, double factor)
{
    const Buckets buckets(p, factor);
    const auto total = static_cast<double>(buckets.start(buckets.count()));
    const double width = 1 / static_cast<double>(buckets.count());
    Values q(p.size(), gap);
    double least = 1;
    Index given = buckets.start(buckets.count()); ///< Tests from here on have their q.
    const auto giveFrom = [&](Index first) {
        for (; given > first; --given)
            q[buckets.tests()[given - 1].place] = least;
    };
    for (Index bucket = buckets.count() - 1; bucket >= 0; --bucket) {
        const Index first = buckets.start(bucket);
        const Index end = buckets.start(bucket + 1);
        if (static_cast<double>(bucket) * width * total > least * static_cast<double>(end))
            continue;
        giveFrom(end);
        std::ranges::sort(buckets.tests() + first, buckets.tests() + end, {}, &Test::p);
        for (Index rank = end; rank > first; --rank) {
            least = std::min(least, buckets.tests()[rank - 1].p * total / static_cast<double>(rank));
            giveFrom(rank - 1);
        }
    }
    giveFrom(0);
    return q;
}

} // namespace halocline
