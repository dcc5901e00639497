#include "compute/core/random.h"
#include "compute/statistics/shuffles.h"
#include "tests/support/model_requests.h"
#include "tests/support/plain_models.h"

using namespace halocline;
using namespace halocline::test;

/// Samples that are sorted by group, and so numbered as the shuffles number them.
struct Cohort {
    Cohort(int seed, Index samples, Shape map, double gapShare)
        : shape(std::move(map))
    {
        Random random(seed);
        for (Index i = 0; i < samples; ++i) {
            groups.push_back(static_cast<int>(3 * i / samples));
            ages.push_back(std::round(2000 + 4000 * random.uniform()) / 100);
            table += fmt::format("g{},{},{}\n", groups[i], ages[i], i / 2);
            double last = 0;
            for (Index voxel = 0; voxel < product(shape); ++voxel) {
                last = 0.6 * last + random.normal() + (voxel < 5 ? 0.4 * groups[i] : 0);
                values.push_back(random.uniform() < gapShare * static_cast<double>(voxel % 3) ? gap : last);
            }
        }
        voxels = byVoxel(values, product(shape));
    }

    [[nodiscard]] Dataset data() const
    {
        return {.variables = {arrayOf("y", inFrontOf(std::ssize(groups), shape), values)}};
    }

    Shape shape;
    std::vector<int> groups;
    Values ages, values;
    Vectors voxels;
    std::string table = "group,age,pair\n";
};

namespace {

Values scoresOf(const std::vector<PlainTest>& tests, bool isSigned)
{
    Values scores;
    for (const PlainTest& test : tests)
        scores.push_back(test.score(isSigned));
    return scores;
}

template <class Change>
Values eachOf(Values values, Change change)
{
    std::ranges::transform(values, values.begin(), change);
    return values;
}

/// The share of the maps whose largest value reaches each observed one. `own` is 1 where they were drawn at random.
Values plainFamilyWise(const Values& observed, const Vectors& maps, double own)
{
    return eachOf(observed, [&](double value) {
        const auto reaches = [&](const Values& map) {
            return std::ranges::any_of(map, [&](double other) { return other >= value - 1e-9; });
        };
        const auto count = static_cast<double>(std::ranges::count_if(maps, reaches));
        return std::isnan(value) ? gap : (own + count) / (own + static_cast<double>(maps.size()));
    });
}

/// The bits of `pattern` flip runs of `run` samples.
Values signsOf(Index pattern, Index samples, Index run = 1)
{
    Values signs;
    for (Index sample = 0; sample < samples; ++sample)
        signs.push_back((pattern >> sample / run & 1) != 0 ? -1 : 1);
    return signs;
}

double sizeOfScore(double score)
{
    return std::abs(score);
}

} // namespace

/// Counts are held to a plain loop over the rearrangements, with two regressions at each voxel.
class Permutations : public QObject {
    Q_OBJECT

private slots:
    void ofAnFCompareScores_data() { addDeviceRows(); }
    void ofAnFCompareScores()
    {
        for (const auto& [withAge, gapShare] : {std::pair{false, 0.0}, {true, 0.0}, {false, 0.3}, {true, 0.3}}) {
            const Cohort cohort(2, 21, {70}, gapShare);
            const PlainModel model = PlainModel::ofGroups(cohort.groups, withAge ? Vectors{cohort.ages} : Vectors());
            const Shuffles shuffles(cohort.groups, std::vector<int>(21), 60, 9);
            Vectors maps;
            for (Index shuffle = 0; shuffle < 60; ++shuffle)
                maps.push_back(scoresOf(model.tests(cohort.voxels, shuffles.at(shuffle)), false));
            const Values observed = scoresOf(model.tests(cohort.voxels), false);
            // A voxel that has no test stays out of the maxima.
            for (Values& map : maps)
                std::ranges::transform(map, observed, map.begin(),
                                       [](double own, double seen) { return std::isnan(seen) ? gap : own; });
            const Result result = fmapOf(cohort.data(), cohort.table,
                                         {{"model", withAge ? "group + age" : "group"},
                                          {"test", "group"},
                                          {"permutations", "60"},
                                          {"seed", "9"}},
                                         currentDevice());
            VERIFY_CLOSE(result.at("score").values(), observed, 1e-9);
            VERIFY_CLOSE(result.at("p_fwe").values(), plainFamilyWise(observed, maps, 1), 1e-12);
        }
    }

    void ofASlopeFollowItsTail_data() { addDeviceRows(); }
    void ofASlopeFollowItsTail()
    {
        const Cohort cohort(3, 18, {9}, 0.05);
        PlainModel model = PlainModel::ofGroups(cohort.groups, {});
        model.nuisance.insert(model.nuisance.end(), model.tested.begin(), model.tested.end());
        model.tested = {cohort.ages};
        const Shuffles shuffles(firstIndices(18), std::vector<int>(18), 50, 0);
        for (const auto& [tail, direction] : {std::pair{"two", 0}, {"greater", 1}, {"less", -1}}) {
            const auto mapOf = [&](const std::vector<int>& order) {
                return eachOf(scoresOf(model.tests(cohort.voxels, order), true),
                              [&](double score) { return direction == 0 ? std::abs(score) : direction * score; });
            };
            Vectors maps;
            for (Index shuffle = 0; shuffle < 50; ++shuffle)
                maps.push_back(mapOf(shuffles.at(shuffle)));
            const Result result
                = fmapOf(cohort.data(), cohort.table,
                         {{"model", "group + age"}, {"contrast", "age"}, {"tail", tail}, {"permutations", "50"}},
                         currentDevice());
            VERIFY_CLOSE(result.at("p_fwe").values(), plainFamilyWise(mapOf({}), maps, 1), 1e-12);
        }
    }

    void ofAMeanFlipEverySign_data() { addDeviceRows(); }
    void ofAMeanFlipEverySign()
    {
        for (const Index run : {1, 2}) {
            const Cohort cohort(4, 6 * run, {12}, 0.03);
            const double meanAge = std::reduce(cohort.ages.begin(), cohort.ages.end()) / static_cast<double>(6 * run);
            const PlainModel model{{eachOf(cohort.ages, [&](double age) { return age - meanAge; })},
                                   {Values(6 * run, 1)}};
            Vectors maps;
            for (Index pattern = 0; pattern < 64; ++pattern)
                maps.push_back(eachOf(scoresOf(model.tests(cohort.voxels, {}, signsOf(pattern, 6 * run, run)), true),
                                      sizeOfScore));
            OptionTexts options{{"model", "age"}, {"contrast", "mean"}, {"permutations", "64"}};
            if (run > 1)
                options.insert({{"blocks", "pair"}, {"whole-blocks", "on"}});
            const Result result = fmapOf(cohort.data(), cohort.table, options, currentDevice());
            VERIFY_CLOSE(result.at("p_fwe").values(), plainFamilyWise(maps[0], maps, 0), 1e-12);
        }
    }

    /// Swapping a pair's two samples flips the sign of their difference.
    void insideSubjectsMatchFlipsOfDifferences_data() { addDeviceRows(); }
    void insideSubjectsMatchFlipsOfDifferences()
    {
        const Cohort cohort(5, 14, {4, 5}, 0.04);
        std::string table = "pair,visit\n";
        Values differences;
        for (Index pair = 0; pair < 7; ++pair) {
            table += fmt::format("{0},pre\n{0},post\n", pair);
            for (const Values& voxel : cohort.voxels)
                differences.push_back(voxel[2 * pair + 1] - voxel[2 * pair]);
        }
        const OptionTexts shared{{"permutations", "128"}, {"tfce", "on"}, {"cluster", "p<0.2"}};
        OptionTexts paired{{"within", "pair"}, {"contrast", "post - pre"}};
        OptionTexts single{{"model", "1"}};
        paired.insert(shared.begin(), shared.end());
        single.insert(shared.begin(), shared.end());
        const Result result = fmapOf(cohort.data(), table, paired, currentDevice());
        const Result expected = fmapOf({.variables = {arrayOf("y", {7, 4, 5}, differences)}}, "", single);
        for (const char* name : {"t", "effect", "p_fwe", "p_tfce", "p_cluster"})
            VERIFY_CLOSE(result.at(name).values(), expected.at(name).values(), 1e-10);
    }

    void ofWholeBlocksKeepThemTogether()
    {
        const Cohort cohort(6, 12, {10}, 0);
        const PlainModel model = PlainModel::ofGroups(cohort.groups, {});
        Vectors maps;
        std::vector<int> blocks{0, 1, 2, 3, 4, 5};
        do {
            std::vector<int> order;
            for (const int block : blocks)
                order.insert(order.end(), {2 * block, 2 * block + 1});
            maps.push_back(scoresOf(model.tests(cohort.voxels, order), false));
        } while (std::ranges::next_permutation(blocks).found);
        const Result result
            = fmapOf(cohort.data(), cohort.table,
                     {{"column", "group"}, {"blocks", "pair"}, {"whole-blocks", "on"}, {"permutations", "90"}});
        VERIFY_CLOSE(result.at("p_fwe").values(), plainFamilyWise(maps[0], maps, 0), 1e-12);
    }

    void ofWelchsFFlipResiduals_data() { addDeviceRows(); }
    void ofWelchsFFlipResiduals()
    {
        const Cohort cohort(7, 9, {6}, 0.02);
        const OptionTexts welch{{"column", "group"}, {"welch", "on"}};
        Values flipped;
        for (Index sample = 0; sample < 9; ++sample) {
            for (Index pattern = 0; pattern < 512; ++pattern) {
                for (Values voxel : cohort.voxels) {
                    const double own = voxel[sample];
                    std::erase_if(voxel, [](double value) { return std::isnan(value); });
                    const double mean = std::reduce(voxel.begin(), voxel.end()) / static_cast<double>(voxel.size());
                    flipped.push_back(signsOf(pattern, 9)[sample] * (own - mean));
                }
            }
        }
        const Values scores
            = fmapOf({.variables = {arrayOf("y", {9, 512, 6}, flipped)}}, cohort.table, welch).at("score").values();
        Vectors maps;
        for (auto first = scores.begin(); first != scores.end(); first += 6)
            maps.emplace_back(first, first + 6);
        const Result result = fmapOf(cohort.data(), cohort.table,
                                     {{"column", "group"}, {"welch", "on"}, {"permutations", "512"}}, currentDevice());
        VERIFY_CLOSE(result.at("p_fwe").values(), plainFamilyWise(maps[0], maps, 0), 1e-12);
    }

    /// For TFCE, every voxel of every rearrangement is computed. Without it, most are ruled out in 16 bits.
    void areTheSameWhetherOrNotVoxelsAreScreened()
    {
        for (const double gapShare : {0.0, 0.01, 0.15}) {
            const Cohort cohort(11, 41, {701}, gapShare);
            for (OptionTexts options :
                 std::vector<OptionTexts>{{{"column", "group"}},
                                          {{"column", "pair"}, {"min-samples", "41"}},
                                          {{"column", "group"}, {"welch", "on"}},
                                          {{"model", "1"}},
                                          {{"model", "group + age"}, {"test", "group"}},
                                          {{"model", "group + age"}, {"contrast", "age"}, {"tail", "less"}}}) {
                options["permutations"] = "400";
                const Values screened = fmapOf(cohort.data(), cohort.table, options).at("p_fwe").values();
                options["tfce"] = "on";
                VERIFY_CLOSE(screened, fmapOf(cohort.data(), cohort.table, options).at("p_fwe").values(), 0);
            }
        }
    }

    void ofClustersAndTfceMatchFloodFills_data() { addDeviceRows(); }
    void ofClustersAndTfceMatchFloodFills()
    {
        const Cohort cohort(8, 24, {3, 4, 5}, 0.03);
        const PlainLattice lattice{cohort.shape, {false, false, true}, 6};
        const PlainModel model = PlainModel::ofGroups(cohort.groups, {cohort.ages});
        const Shuffles shuffles(cohort.groups, std::vector<int>(24), 40, 0);
        Vectors sizes;
        Vectors enhanced;
        for (Index shuffle = -1; shuffle < 40; ++shuffle) {
            const auto tests = model.tests(cohort.voxels, shuffle < 0 ? std::vector<int>() : shuffles.at(shuffle));
            const Values scores = eachOf(scoresOf(tests, false), [](double score) { return std::max(score, 0.0); });
            sizes.push_back(lattice.clusterSizes(scores, 1));
            enhanced.push_back(lattice.tfce(scores));
        }
        // The least memory holds neither the residuals nor all maps, and has several slabs.
        for (const char* memory : {"1G", "12K"}) {
            const Result result = fmapOf(cohort.data(), cohort.table,
                                         {{"column", "group"},
                                          {"covariate", "age"},
                                          {"tfce", "on"},
                                          {"cluster", "score>1"},
                                          {"connectivity", "6"},
                                          {"periodic", "x"},
                                          {"permutations", "40"},
                                          {"memory", memory}},
                                         currentDevice());
            VERIFY_CLOSE(result.at("p_cluster").values(),
                         plainFamilyWise(sizes[0], {sizes.begin() + 1, sizes.end()}, 1), 1e-12);
            VERIFY_CLOSE(result.at("p_tfce").values(),
                         plainFamilyWise(enhanced[0], {enhanced.begin() + 1, enhanced.end()}, 1), 1e-12);
        }
    }

    void ofManySnpsMoveThemAlike_data() { addDeviceRows(); }
    void ofManySnpsMoveThemAlike()
    {
        const Cohort cohort(9, 20, {8}, 0.03);
        Random random(1);
        Vectors dosages(3);
        std::string table = "FID IID PAT MAT SEX PHENOTYPE rs0_A rs1_A rs2_A age_A\n";
        for (Index sample = 0; sample < 20; ++sample) {
            table += fmt::format("f{0} i{0} 0 0 1 1", sample);
            for (Values& snp : dosages)
                table += fmt::format(" {}", snp.emplace_back(static_cast<double>(random.below(5)) / 2));
            table += fmt::format(" {}\n", cohort.ages[sample]);
        }
        const Shuffles shuffles(firstIndices(20), std::vector<int>(20), 30, 0);
        Vectors maps;
        for (Index shuffle = -1; shuffle < 30; ++shuffle) {
            Values& best = maps.emplace_back(8, -HUGE_VAL);
            for (const Values& snp : dosages) {
                const PlainModel model{{Values(20, 1), cohort.ages}, {snp}};
                const auto tests = model.tests(cohort.voxels, shuffle < 0 ? std::vector<int>() : shuffles.at(shuffle));
                std::ranges::transform(best, scoresOf(tests, false), best.begin(), std::ranges::max);
            }
        }
        OptionTexts options{{"covariate", "age"}, {"permutations", "30"}, {"additive", "on"}};
        const Result result = fmapOf(cohort.data(), table, options, currentDevice());
        VERIFY_CLOSE(result.at("score").values(), maps[0], 1e-9);
        VERIFY_CLOSE(result.at("p_fwe").values(), plainFamilyWise(maps[0], {maps.begin() + 1, maps.end()}, 1), 1e-12);
        QCOMPARE(std::ranges::min(result.report.peaks->at("p_fwe").values()),
                 std::ranges::min(result.at("p_fwe").values()));
        VERIFY_ERROR(fmapOf(cohort.data(), table, {{"column", "rs1"}}), "Give --additive");
    }
};

HALOCLINE_SUITE(Permutations)
#include "tst_permutations.moc"
