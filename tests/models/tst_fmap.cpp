#include "compute/core/random.h"
#include "compute/demo/demo.h"
#include "compute/statistics/distributions.h"
#include "compute/statistics/false_discovery.h"
#include "compute/statistics/shuffles.h"
#include "tests/support/plain_models.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <set>

using namespace halocline;
using namespace halocline::test;

namespace {

/// Samples by voxels, with a table of three groups and an age.
struct Experiment {
    Experiment(int seed, Index samples, Index voxels, double gapShare = 0)
        : samples(samples)
        , voxels(voxels)
    {
        Random random(seed);
        for (Index i = 0; i < samples; ++i) {
            groups.push_back(static_cast<int>(i % 3));
            ages.push_back(static_cast<double>(20 + random.below(40) + 3 * (i % 3)));
            for (Index voxel = 0; voxel < voxels; ++voxel)
                values.push_back(voxel % 2 == 1 && random.uniform() < gapShare ? gap : 1000 + random.normal());
        }
    }

    [[nodiscard]] Result fmap(Request request, const std::string& device) const
    {
        const Scratch scratch;
        std::string table = "group,age,site,other\n";
        for (Index i = 0; i < samples; ++i)
            table += fmt::format("g{},{},{},{}\n", groups[i], ages[i], i % 2 == 0 ? "north" : "south",
                                 i % 7 == 0 ? "NA" : std::to_string(i / 2 % 2));
        request.analysis = Analysis::Fmap;
        request.groups = scratch.write("table.csv", table);
        request.columns = request.columns.empty() ? Names{"group"} : request.columns;
        return run({.variables = {arrayOf("y", {samples, voxels}, values)}}, request, device);
    }

    [[nodiscard]] std::vector<double> plainMap(bool withAge) const
    {
        std::vector<double> map;
        for (const PlainTest& test :
             PlainModel::ofGroups(groups, withAge ? Vectors{ages} : Vectors()).tests(byVoxel(values, voxels)))
            map.push_back(test.f());
        return map;
    }

    Index samples, voxels;
    std::vector<int> groups;
    std::vector<double> ages, values;
};

Result smallFmap(const Shape& shape, const std::vector<double>& values, const std::string& labels, Request request,
                 const std::string& device)
{
    const Scratch scratch;
    request.analysis = Analysis::Fmap;
    request.groups = scratch.write("groups.txt", labels);
    return run({.variables = {arrayOf("y", shape, values)}}, request, device);
}

} // namespace

class Fmap : public QObject {
    Q_OBJECT

private slots:
    void matchesTwoRegressions_data() { addDeviceRows(); }
    void matchesTwoRegressions()
    {
        for (const double gapShare : {0.0, 0.1}) {
            const Experiment study(1, 47, 131, gapShare);
            VERIFY_CLOSE(study.fmap({.memory = "64K"}, currentDevice()).variables[0].values(), study.plainMap(false),
                         1e-11);
            const Result adjusted = study.fmap({.covariates = {"age"}}, currentDevice());
            VERIFY_CLOSE(adjusted.variables[0].values(), study.plainMap(true), 1e-11);
            QCOMPARE(adjusted.at("df2").values()[0], 43.0);
        }
    }

    void treatsConstantVoxelsAndGroups_data() { addDeviceRows(); }
    void treatsConstantVoxelsAndGroups()
    {
        const Result result = smallFmap({4, 4}, {0.1, 0.1, 1, gap, 0.1, 0.1, 3, gap, 0.1, 0.7, 2, 1, 0.1, 0.7, 6, 2},
                                        "a\na\nb\nb\n", {}, currentDevice());
        VERIFY_CLOSE(result.at("F").values(), {gap, HUGE_VAL, 0.8, gap}, 1e-15);
        const double p = 1 - std::sqrt(0.8 / 2.8);
        VERIFY_CLOSE(result.at("p").values(), {gap, 0, p, gap}, 1e-14);
        VERIFY_CLOSE(result.at("q").values(), {gap, 0, p, gap}, 1e-14);
        VERIFY_CLOSE(result.at("eta2").values(), {gap, 1, 4.0 / 14, gap}, 1e-15);
        VERIFY_CONTAINS(join(result.notes), "2 voxels tested. 2 are constant");
        VERIFY_CONTAINS(join(result.warnings), "only 2 sample");
        QVERIFY(csvOf(result).starts_with("x,F,p,q,df1,df2,eta2,score\n0,,,,,,,\n1,inf,0,0,1,2,1,inf\n"));
    }

    void welchMatchesItsDefinition_data() { addDeviceRows(); }
    void welchMatchesItsDefinition()
    {
        // Means 2, 6 and 10, with precisions n / s² of 3, 3/4 and 1.
        const Result result
            = smallFmap({8}, {1, 2, 3, 4, 6, 8, 9, 11}, "a\na\na\nb\nb\nb\nc\nc\n", {.welch = true}, currentDevice());
        const double mean = (3 * 2 + 0.75 * 6 + 10) / 4.75;
        const double lack
            = std::pow(1 - 3 / 4.75, 2) / 2 + std::pow(1 - 0.75 / 4.75, 2) / 2 + std::pow(1 - 1 / 4.75, 2);
        VERIFY_NEAR(result.variables[0].values()[0],
                    (3 * std::pow(2 - mean, 2) + 0.75 * std::pow(6 - mean, 2) + std::pow(10 - mean, 2)) / 2
                        / (1 + lack / 4),
                    1e-14);
        VERIFY_NEAR(result.at("df2").values()[0], 8 / (3 * lack), 1e-14);
    }

    void logPDoesNotUnderflow()
    {
        VERIFY_NEAR(minusLog10Tail(1e6, 2, 297), 148.5 * std::log10(1 + 2e6 / 297), 1e-13);
        // With 4 degrees of freedom above, the tail is x^a (1 + a (1 − x)).
        const double x = 1000 / (1000 + 4e4);
        VERIFY_NEAR(minusLog10Tail(1e4, 4, 1000), -500 * std::log10(x) - std::log10(1 + 500 * (1 - x)), 1e-13);
        VERIFY_CLOSE(falseDiscoveryRates(Values{0.01, gap, 0.04, 0.03, 0.5}), {0.04, gap, 0.16 / 3, 0.16 / 3, 0.5},
                     1e-15);
    }

    void enumeratesFewLabellingsWithinBlocks_data() { addDeviceRows(); }
    void enumeratesFewLabellingsWithinBlocks()
    {
        const std::string table = "group,pair\na,1\nb,1\na,2\nb,2\na,3\nb,3\n";
        const auto familyWise = [&](const std::string& blocks, bool welch) {
            return smallFmap({6}, {1, 11, 2, 12.5, 3, 13}, table,
                             {.columns = {"group"}, .permutations = "1000", .welch = welch, .blocks = blocks},
                             currentDevice())
                .at("p_fwe")
                .values()[0];
        };
        QCOMPARE(familyWise("", false), 2.0 / 20);
        QCOMPARE(familyWise("pair", false), 2.0 / 8);
        QCOMPARE(familyWise("", true), 2.0 / 64);
        const Shuffles shuffles({0, 0, 1, 2, 0, 1, 1}, {0, 0, 0, 0, 1, 1, 1}, 1000, 0);
        std::set<std::vector<int>> seen;
        for (Index index = 0; index < shuffles.count(); ++index) {
            std::vector<int> labels = shuffles.at(index);
            std::ranges::transform(labels, labels.begin(),
                                   [](int sample) { return std::array{0, 0, 1, 2, 10, 11, 11}[sample]; });
            QCOMPARE_LT(labels[3], 10);
            seen.insert(labels);
        }
        QCOMPARE(seen.size(), 36U);
        QCOMPARE(shuffles.count(), 36);
    }

    void findsTheDemosPlantedEffect()
    {
        const Result result
            = run(makeDemo(), {.analysis = Analysis::Fmap, .quantities = {"sst"}, .permutations = "500"});
        const Variable& p = result.at("p_fwe");
        const Values values = p.values();
        int found = 0;
        for (Index voxel = 0; voxel < std::ssize(values); ++voxel) {
            found += values[voxel] < 0.05 ? 1 : 0;
            QVERIFY(values[voxel] >= 0.05
                    || std::hypot(p.dims[1].allNodes()[voxel % 128] - demoEffectX,
                                  p.dims[0].allNodes()[voxel / 128] - demoEffectY)
                           < 40);
        }
        QCOMPARE_GT(found, 50);
        QCOMPARE(result.report.peaks->at("F").values()[0], std::ranges::max(result.at("F").values()));
    }

    void keepsTheBestOfManyGroupings_data() { addDeviceRows(); }
    void keepsTheBestOfManyGroupings()
    {
        const Experiment study(3, 41, 150, 0.03);
        const Names columns{"group", "site", "other"};
        const Result many = study.fmap({.columns = columns, .covariates = {"age"}}, currentDevice());
        std::vector<double> least(150, 2);
        std::vector<double> best(150);
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const Values p = study.fmap({.columns = {columns[index]}, .covariates = {"age"}}, "cpu").at("p").values();
            VERIFY_NEAR(many.report.peaks->at("p").values()[index], std::ranges::min(p), 1e-9);
            QCOMPARE(p[static_cast<std::size_t>(many.report.peaks->at("x").values()[index])], std::ranges::min(p));
            for (std::size_t voxel = 0; voxel < p.size(); ++voxel)
                std::tie(least[voxel], best[voxel])
                    = std::min(std::pair(least[voxel], best[voxel]), std::pair(p[voxel], static_cast<double>(index)));
        }
        VERIFY_CLOSE(many.at("p").values(), least, 1e-10);
        VERIFY_CLOSE(many.at("best").values(), best, 0);
        VERIFY_CONTAINS(csvOf(*many.report.peaks), "\nsite,");
    }

    void refusesADesignThatCannotBeTested()
    {
        const auto attempt = [](const std::string& table, const Names& covariates) {
            smallFmap({4}, ramp(4), table, {.columns = {"g"}, .covariates = covariates}, "cpu");
        };
        VERIFY_ERROR(attempt("g\na\na\nNA\na\n", {}), "one group only (a: 3)");
        VERIFY_ERROR(attempt("g\na\nb\nc\nd\n", {}), "no degree of freedom");
        VERIFY_ERROR(attempt("g,site\na,x\na,x\nb,y\nb,y\n", {"site"}),
                     "rank-deficient: the covariates (site) already tell");
        VERIFY_ERROR(attempt("g,m,cm\na,1,100\na,2,200\nb,4,400\nb,3,300\n", {"m", "cm"}),
                     "rank-deficient: covariate 'cm'");
        VERIFY_ERROR(attempt("g,age\na,1\na,2y\nb,4\nb,3\n", {"age"}), "such as '2y'");
    }
};

HALOCLINE_SUITE(Fmap)
#include "tst_fmap.moc"
