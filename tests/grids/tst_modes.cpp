#include "compute/demo/demo.h"
#include "tests/grids/grid_suite.h"
#include "tests/support/noise.h"

using namespace halocline;
using namespace halocline::test;

class EmpiricalModes : public QObject {
    Q_OBJECT

    /// Orthogonal for different numbers, with a mean of 0 and a mean square of 1.
    static double cosine(double number, double i, double size)
    {
        const double angle = std::numbers::pi * number * (i + 0.5) / size;
        return std::numbers::sqrt2 * std::cos(angle);
    }

    /// Mode k has the variance of its amplitude squared.
    static Dataset planted(int samples, int points, const Values& amplitudes, bool single = false)
    {
        const auto value = [&](double, double sample, double point) {
            double sum = 5;
            for (double mode = 1; const double amplitude : amplitudes) {
                sum += amplitude * cosine(mode, sample, samples) * cosine(mode, point, points);
                ++mode;
            }
            return sum;
        };
        return {.variables = {arrayOf("a", {samples, points}, tabulated({samples, points}, value), single)}};
    }

private slots:
    /// Few samples, and many.
    void plantedModesAreFound_data() { addDeviceRows(); }
    void plantedModesAreFound()
    {
        for (const auto& [samples, points] : {std::pair{12, 300}, {300, 12}}) {
            const Result result = run(planted(samples, points, {3, 2, 1}),
                                      {.analysis = Analysis::Modes, .modes = "2", .memory = "16K"}, currentDevice());
            VERIFY_CLOSE(result.at("variance").values(), {9, 4}, 1e-12);
            VERIFY_CLOSE(result.at("fraction").values(), {9.0 / 14, 4.0 / 14}, 1e-12);
            VERIFY_NEAR(result.at("error").values()[0], 9 * std::sqrt(2.0 / samples), 1e-12);
            // The signs of a pattern and its coefficients are free, but for the rule of the largest magnitude.
            const Values pattern = result.at("a").source->readDoubles({{1, 2}, {0, points}});
            const double sign = std::copysign(1, pattern[0]);
            QCOMPARE_GE(std::ranges::max(pattern), -std::ranges::min(pattern));
            VERIFY_CLOSE(pattern,
                         tabulated({points}, [&](double, double, double i) { return sign * cosine(2, i, points); }),
                         1e-10);
            VERIFY_CLOSE(
                result.at("coefficient").source->readDoubles({{1, 2}, {0, samples}}),
                tabulated({samples}, [&](double, double, double i) { return 2 * sign * cosine(2, i, samples); }),
                1e-10);
        }
    }

    void fourteenDecadesAreKept_data() { addDeviceRows(); }
    void fourteenDecadesAreKept()
    {
        for (const auto& [samples, points] : {std::pair{40, 400}, {400, 40}}) {
            const Result result = run(planted(samples, points, {1, 1e-4, 1e-7}),
                                      {.analysis = Analysis::Modes, .modes = "3", .memory = "128K"}, currentDevice());
            VERIFY_NEAR(result.at("variance").values()[2], 1e-14, 1e-6);
            VERIFY_NEAR(std::abs(result.at("a").values()[Index{2} * points]), cosine(3, 0, points), 1e-5);
        }
    }

    /// The CPU multiplies panels of up to 48 samples, and these fill some in part.
    void anyNumberOfSamplesGivesThePlantedVariances()
    {
        for (const int samples : {9, 17, 48, 49, 107}) {
            for (const bool single : {true, false}) {
                const Result result
                    = run(planted(samples, 8210, {1, 0.5, 0.25}, single), {.analysis = Analysis::Modes, .modes = "3"});
                VERIFY_CLOSE(result.at("variance").values(), {1, 0.25, 0.0625}, single ? 1e-6 : 1e-12);
            }
        }
    }

    /// Enough rows for float32 products, which must serve the first modes and give way for the weak one.
    void float32ProductsKeepSixDigits_data() { addDeviceRows(); }
    void float32ProductsKeepSixDigits()
    {
        const Dataset single = planted(6, 8200, {1, 0.1, 1e-3}, true);
        const Dataset widened{.variables = {arrayOf("a", {6, 8200}, single.variables[0].values())}};
        for (const char* modes : {"2", "3"}) {
            const Request request{.analysis = Analysis::Modes, .modes = modes};
            VERIFY_NEAR(run(single, request, currentDevice()).at("variance").values().back(),
                        run(widened, request).at("variance").values().back(), 1e-6);
        }
    }

    void equalVariancesAreBothFound()
    {
        const Result result = run(planted(200, 300, {2, 2, 2, 1}), {.analysis = Analysis::Modes, .modes = "4"});
        VERIFY_CLOSE(result.at("variance").values(), {4, 4, 4, 1}, 1e-12);
        VERIFY_CONTAINS(join(result.notes), "modes 1 and 2; 2 and 3, so");
    }

    void bothWaysAgreeOnWeightsGapsAndSeveralQuantities()
    {
        // Columns of land make the second dataset wider than it is long, and add nothing else.
        const auto withLand = [](Index land) {
            Dataset dataset;
            for (const char* name : {"a", "b", "w"}) {
                const Values random = noise(Index{20} * 5, name[0]);
                dataset.variables.push_back(
                    arrayOf(name, {20, 5 + land}, tabulated({20, 5 + land}, [&](double, double s, double i) {
                                return i >= 5 || (name[0] == 'a' && s == 13 && i == 2)
                                           ? gap
                                           : std::abs(random[static_cast<std::size_t>(5 * s + i)]);
                            })));
            }
            return run(dataset, {.analysis = Analysis::Modes, .quantities = {"a", "b"}, .weights = "w", .modes = "4"});
        };
        const Result tall = withLand(0);
        const Result wide = withLand(10);
        for (const char* name : {"variance", "fraction", "coefficient"})
            VERIFY_CLOSE(tall.at(name).values(), wide.at(name).values(), 1e-11);
        VERIFY_CLOSE(tall.at("a").values(), wide.at("a").source->readDoubles({{0, 4}, {0, 5}}), 1e-10);
        QVERIFY(std::isnan(tall.at("a").values()[2]));
    }

    void limitsAreStated()
    {
        const Result few = run(planted(4, 30, {1, 1}), {.analysis = Analysis::Modes, .modes = "9"});
        QCOMPARE(few.at("variance").shape(), Shape{3});
        VERIFY_CONTAINS(join(few.warnings), "at most 3 modes");
        VERIFY_CONTAINS(join(few.notes), "ends with mode 2");
        VERIFY_ERROR(run(planted(4, 30, {}), {.analysis = Analysis::Modes}), "do not vary");
        VERIFY_ERROR(run(planted(4, 30, {1}), {.analysis = Analysis::Modes, .select = {"y=1"}}),
                     "at least two samples");
        VERIFY_ERROR(run(planted(300, 300, {1}), {.analysis = Analysis::Modes, .memory = "1M"}), "Raise --memory");
    }

    void staggeredSamplesAreRefusedWithAdviceThatWorks()
    {
        const Dataset demo = makeDemo();
        Request request{
            .analysis = Analysis::Modes, .quantities = {"u", "v"}, .select = {"time=0", "z=-1"}, .samples = "x"};
        VERIFY_ERROR(run(demo, request), "0*v + u");
        request.quantities[0] = "0*v + u";
        QCOMPARE(run(demo, request).at("variance").shape(), Shape{10});
    }
};

HALOCLINE_SUITE(EmpiricalModes)
#include "tst_modes.moc"
