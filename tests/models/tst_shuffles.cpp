#include "compute/analysis/linear_model/voxel_stream.h"
#include "compute/core/random.h"
#include "compute/statistics/distributions.h"
#include "compute/statistics/false_discovery.h"
#include "compute/statistics/model_basis.h"
#include "compute/statistics/scores.h"
#include "compute/statistics/shuffles.h"
#include "compute/statistics/tails.h"
#include "tests/support/plain_models.h"
#include "tests/support/suite.h"

#include <numeric>

using namespace halocline;
using namespace halocline::test;

namespace {

/// Samples by voxels, with a design and its shuffles.
struct Problem {
    Problem(Index samples, Index groups, Index covariateCount, Random& random)
        : groupOf(samples)
        , covariates(covariateCount, std::vector<double>(samples))
    {
        for (Index sample = 0; sample < samples; ++sample)
            groupOf[sample] = static_cast<int>(sample * groups / samples);
        for (std::vector<double>& covariate : covariates)
            std::ranges::generate(covariate, [&] { return random.normal(); });
        // The first leaves every sample in its place, so that a real effect is among those to be found.
        orders.emplace_back(samples);
        std::iota(orders[0].begin(), orders[0].end(), 0);
        const Shuffles shuffles(orders[0], std::vector<int>(samples), 1000, 5);
        while (orders.size() < (samples > 100 ? 5 : 140))
            orders.push_back(shuffles.at(std::ssize(orders) % shuffles.count()));
    }

    /// By a model of its own for each shuffle, one voxel at a time.
    [[nodiscard]] std::vector<double> plainShares(const Vectors& voxels) const
    {
        Vectors complete = voxels;
        std::erase_if(complete, [](const auto& voxel) { return std::isnan(std::reduce(voxel.begin(), voxel.end())); });
        std::vector<double> largest;
        for (const std::vector<int>& order : orders) {
            largest.push_back(0);
            for (const PlainTest& test : model().tests(complete, order))
                largest.back() = std::fmax(largest.back(), test.share);
        }
        return largest;
    }

    [[nodiscard]] PlainModel model() const { return PlainModel::ofGroups(groupOf, covariates); }

    std::vector<double> sharesOn(Device& device, const Vectors& voxels, Index memory) const
    {
        const Index samples = std::ssize(groupOf);
        const std::vector<double> values = flattened(voxels);
        const Buffer data = device.upload({Buffer(), values.data()}, 8 * std::ssize(values));
        ProgramBuilder code;
        const Program load = code.extract({code.load(0)});
        const Kernel kernel{&load,
                            {{data.get(), false, {Walk(samples, 0, 1), Walk(std::ssize(voxels), 0, samples)}}},
                            {samples, std::ssize(voxels)}};
        const Vectors nuisance = extension({}, model().nuisance);
        const std::vector<double> basis = flattened(std::span(nuisance).subspan(1));
        const std::vector<double> contrasts = flattened(extension(nuisance, model().tested));
        std::vector<int> allOrders;
        for (const std::vector<int>& order : orders)
            allOrders.insert(allOrders.end(), order.begin(), order.end());
        ShuffleTask task{{kernel, 0, orders[0], basis}, contrasts, allOrders};
        for (int group = 0; covariates.empty() && group <= groupOf.back(); ++group)
            task.groupSizes.push_back(std::ranges::count(groupOf, group));
        Job job{.memory = memory};
        return device.largestShares(task, job);
    }

    std::vector<int> groupOf;
    Vectors covariates;
    std::vector<std::vector<int>> orders;
};

/// Voxels that differ by less than a screen resolves, and some that have no share.
Vectors almostEqualVoxels(const Problem& problem, double effect, double spread, Random& random)
{
    std::vector<double> first;
    for (const int group : problem.groupOf)
        first.push_back(effect * group + random.normal());
    Vectors voxels(203, first);
    for (std::vector<double>& voxel : voxels)
        for (double& value : voxel)
            value += spread * random.normal();
    std::fill_n(voxels.begin() + 60, 70, std::vector<double>(first.size(), 3));
    voxels[7][1] = gap;
    return voxels;
}

} // namespace

class LargestShares : public QObject {
    Q_OBJECT

private slots:
    void noScreenHidesTheLargestShare_data() { addSeedRows(60, 30); }
    void noScreenHidesTheLargestShare()
    {
        QFETCH(int, seed);
        Random random(seed);
        const Index samples = std::array{6, 17, 48, 300, 2100}[seed % 5];
        const Problem problem(samples, samples < 10 ? 2 : 2 + random.below(4), seed % 3, random);
        const Vectors voxels = almostEqualVoxels(problem, seed % 2 == 0 ? 0 : 30,
                                                 std::array{1e-6, 1e-3, 3e-2, 1.0}[random.below(4)], random);
        DevicePool devices(testGpus);
        VERIFY_CLOSE(problem.sharesOn(devices.choose(currentDevice(), {}), voxels, seed % 4 < 2 ? 1 << 16 : 1 << 30),
                     problem.plainShares(voxels), 1e-10);
    }

    void aMapsTailsMatchThoseOfSingleVoxels()
    {
        Random random(1);
        for (const double df1 : {1, 2, 3, 9, 49, 900}) {
            for (const double df2 : {1.0, 2.0, 7.5, 297.0, 40000.0}) {
                Values f{0, HUGE_VAL, gap, 1e-30, 1e6};
                while (f.size() < 5000)
                    f.push_back(std::pow(random.uniform() * (std::sqrt(df1) + 9), 2) / df1);
                Values below(f.size(), df2);
                below[9] = df2 / 2;
                Values p(f.size());
                Values minusLog10(f.size());
                UpperTails({f, Values(f.size(), df1), below}).find({0, std::ssize(f)}, p.data(), minusLog10.data());
                for (std::size_t i = 0; i < f.size(); ++i) {
                    VERIFY_NEAR(p[i], upperTail(f[i], df1, below[i]), df2 > 1000 ? 1e-11 : 1e-12);
                    VERIFY_CLOSE(Values{minusLog10[i]}, {minusLog10Tail(f[i], df1, below[i])}, 1e-11, 1);
                }
            }
        }
    }

    void scoresMatchTheNormalTail()
    {
        for (const double score : {-7.0, -0.3, 0.0, 1.5, 8.0, 30.0, 36.0, 140.0}) {
            const long double tail = std::erfc(score / std::sqrt(2.0L)) / 2;
            VERIFY_CLOSE(Values{scoreOfTail(static_cast<double>(-std::log10(tail)))}, {score}, 1e-8, 1);
        }
        const auto exact = [](double x) { return scoreOfTail(minusLog10Tail(x * x / 3, 3, 7)); };
        const ScoreCurve curve(exact, 8);
        for (int step = 0; step < 1000; ++step)
            VERIFY_CLOSE(Values{std::max(curve(static_cast<float>(step) / 97), 0.0F)},
                         {std::max(exact(step / 97.0), 0.0)}, 4e-7, 1);
    }

    void aMapsScoresMatchThoseOfSingleVoxels()
    {
        Values strengths{0, gap, HUGE_VAL, 0x1p-12, 64};
        for (int step = 0; step < 5000; ++step)
            strengths.push_back(std::exp2(step / 200.0 - 15));
        Values scores = strengths;
        makeScores(scores);
        for (std::size_t i = 0; i < scores.size(); ++i)
            VERIFY_CLOSE(Values{scores[i]}, {scoreOfTail(strengths[i])}, 1e-14, 1);
    }

    void falseDiscoveryRatesMatchTheirDefinition_data() { addSeedRows(40, 0); }
    void falseDiscoveryRatesMatchTheirDefinition()
    {
        QFETCH(int, seed);
        Random random(seed);
        Values p(seed * seed / 2);
        for (double& own : p) {
            const std::array kinds{random.uniform(), std::pow(random.uniform(), seed),
                                   static_cast<double>(random.below(5)) / 4, gap};
            own = kinds[random.below(1 + seed % 4)];
        }
        const double factor = seed % 3 == 0 ? 7 : 1;
        Values sorted = p;
        std::erase_if(sorted, [](double own) { return std::isnan(own); });
        std::ranges::sort(sorted);
        Values expected;
        for (const double own : p) {
            expected.push_back(std::isnan(own) ? gap : 1);
            for (Index rank = 1; rank <= std::ssize(sorted); ++rank)
                if (sorted[rank - 1] >= own)
                    expected.back() = std::min(expected.back(), std::min(sorted[rank - 1] * factor, 1.0)
                                                                    * static_cast<double>(sorted.size())
                                                                    / static_cast<double>(rank));
        }
        VERIFY_CLOSE(falseDiscoveryRates(p, factor), expected, 0);
    }
};

HALOCLINE_SUITE(LargestShares)
#include "tst_shuffles.moc"
