#include "compute/demo/demo.h"
#include "compute/field/derived.h"
#include "compute/service/service.h"
#include "tests/support/noise.h"

using namespace halocline;
using namespace halocline::test;

namespace {

/// The running sum along the slowest axis.
Values runningSum(DerivedInput input)
{
    Values& sums = input.values[0];
    const Index plane = std::ssize(sums) / input.shape[0];
    for (Index i = plane; i < std::ssize(sums); ++i)
        sums[i] += sums[i - plane];
    return sums;
}

} // namespace

/// Results and derived variables as the inputs of analyses.
class Chaining : public QObject {
    Q_OBJECT

private slots:
    void aProfileOfAProfileKeepsTheGrid()
    {
        Service service(testGpus);
        const Result levels = service.run({.quantities = {"T", "flux = w'T'"}, .device = "cpu"});
        const Result column = service.run(levels, {.quantities = {"T", "flux"}, .over = "z", .device = "cpu"});
        const Result direct
            = service.run({.quantities = {"T", "flux = w'T'"}, .over = "x,y,z", .primesAbout = "x,y", .device = "cpu"});
        QVERIFY(levels.at("T").dims[1].isStretched());
        QCOMPARE(column.at("flux").units, direct.at("flux").units);
        QCOMPARE_LT(largestDifference(column, direct), 1e-13);
    }

    void aTransformInvertsWithNoFile()
    {
        const Variable field = noiseField("a", {3, 10, 7}, 1);
        const Result forward = run({.variables = {field}}, {.analysis = Analysis::Fft, .along = "y"});
        const Result back
            = run(forward, {.analysis = Analysis::Fft, .quantities = {"a"}, .along = "ky", .inverse = true});
        VERIFY_CLOSE(back.at(Statistic::Real).values(), field.values(), 1e-14);
        VERIFY_CLOSE(back.at(Statistic::Imaginary).values(), Values(210), 1e-14, 1);
    }

    void aSpectrumSumsToTheVariance()
    {
        const Dataset series{.variables = {arrayOf("a", {4}, {1, 3, -1, 5})}};
        const Result power = run(series, {.analysis = Analysis::Spectrum, .along = "x", .window = "none"});
        // Three bins, each a quarter wide.
        VERIFY_NEAR(run(power, {.over = "kx"}).at("a").values()[0] * 3 / 4, 5, 1e-14);
    }

    void warningsTravelOn()
    {
        const Result first = run(makeDemo(), {.quantities = {"T"}, .select = {"z=@500"}});
        VERIFY_CONTAINS(join(run(first, {.over = "time"}).warnings), "outside the axis");
    }

    void everyAnalysisTakesADerivedVariable_data() { addDeviceRows(); }
    void everyAnalysisTakesADerivedVariable()
    {
        using enum Analysis;
        const Shape shape{6, 8, 16};
        const Variable field = noiseField("a", shape, 2);
        const Dataset stored{.variables = {arrayOf("sum", shape, runningSum({{field.values()}, shape}))}};
        const Dataset derived{.variables = {derivedVariable("sum", {field}, runningSum, {"z"})}};
        const Scratch scratch;
        const std::string groups = scratch.write("g.csv", "g\na\nb\na\nb\na\nb\n");
        for (Request request : std::vector<Request>{{.quantities = {"sum'^2"}, .select = {"z=3:"}},
                                                    {.analysis = Spectrum, .select = {"z=4"}, .along = "x"},
                                                    {.analysis = Fft, .along = "y"},
                                                    {.analysis = Fmap, .groups = groups},
                                                    {.analysis = Histogram, .bins = "3"},
                                                    {.analysis = Field}}) {
            const Result expected = run(stored, request);
            request.memory = "16K";
            QCOMPARE_LT(largestDifference(run(derived, request, currentDevice()), expected), 1e-12);
        }
    }

    void aDerivedVariableComputesOnlyWhatIsRead()
    {
        Index points = 0;
        const Variable copy = derivedVariable("b", {noiseField("a", {6, 8, 16}, 3)}, [&](DerivedInput input) {
            points += product(input.shape);
            return std::move(input.values[0]);
        });
        run({.variables = {copy}}, {.select = {"z=2"}});
        QCOMPARE(points, 8 * 16);
        VERIFY_ERROR(derivedVariable("c", {copy, noiseField("d", {6, 8}, 4)}, runningSum), "'d' is not one");
    }
};

HALOCLINE_SUITE(Chaining)
#include "tst_chaining.moc"
