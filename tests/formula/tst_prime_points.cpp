#include "tests/support/noise.h"

using namespace halocline;
using namespace halocline::test;

/// Which points the mean of a prime is over.
class PrimePoints : public QObject {
    Q_OBJECT

private slots:
    void aFormulasGapsShapeTheMeansOfTheOtherFactors_data() { addDeviceRows(); }
    void aFormulasGapsShapeTheMeansOfTheOtherFactors()
    {
        const Dataset dataset{.variables = {arrayOf("a", {4}, {1, 2, 9, 6}), arrayOf("b", {4}, {2, 4, 3, -1}),
                                            arrayOf("g", {4}, {1, gap, 1, 1})}};
        const auto meanOf = [&](const std::string& formula) {
            return run(dataset, {.quantities = {formula}}, currentDevice()).variables[0].values()[0];
        };
        // Only the first two points are in both: a' is ∓0.5 and b' is ∓1.
        VERIFY_NEAR(meanOf("where(a<7,a,nan)'*where(b>0,b,nan)'"), 0.5, 1e-15);
        // Over 1, 2 and 9, whose mean is 4.
        VERIFY_NEAR(meanOf("a'^2*sqrt(b)^2"), (9.0 * 2 + 4 * 4 + 25 * 3) / 3, 1e-14);
        // A gap that a formula fills is none: over all four, whose mean is 4.5.
        VERIFY_NEAR(meanOf("a'^2*where(isnan(g),1,g)"), 10.25, 1e-15);
    }

    void pointsOfNoWeightGiveNoReference_data() { addDeviceRows(); }
    void pointsOfNoWeightGiveNoReference()
    {
        Values values(4096, 1e20);
        Values weights(4096, 0);
        for (const Index point : {1000, 4000, 4001, 4095}) {
            values[point] = point < 4001 ? 19 : 21;
            weights[point] = 2;
        }
        const Dataset dataset{.variables = {arrayOf("T", {64, 64}, values), arrayOf("area", {64, 64}, weights)}};
        for (const char* memory : {"16K", "1G"}) {
            const Result result = run(
                dataset, {.quantities = {"T'T'", "abs(T')"}, .weights = "area", .stats = "count", .memory = memory},
                currentDevice());
            QCOMPARE(result.at("T'T'").values(), Values{1});
            QCOMPARE(result.at("abs(T')").values(), Values{1});
            QCOMPARE(result.at("count(T'T')").values(), Values{4096});
        }
    }

    void aFileOfAveragesWarnsAlsoOverTime()
    {
        const Request request{.quantities = {"u'u'"}, .over = "x,y,time"};
        VERIFY_CONTAINS(join(run({.variables = {noiseField("u", {3, 6, 1, 1}, 1)}}, request).warnings),
                        "the mean flow in time");
        QVERIFY(run({.variables = {noiseField("u", {3, 6, 1, 2}, 1)}}, request).warnings.empty());
    }
};

HALOCLINE_SUITE(PrimePoints)
#include "tst_prime_points.moc"
