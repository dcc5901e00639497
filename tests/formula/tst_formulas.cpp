#include "compute/demo/demo.h"
#include "compute/io/formats/open.h"
#include "compute/service/describe.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <numbers>

using namespace halocline;
using namespace halocline::test;

namespace {

Dataset line()
{
    return {.name = "line",
            .variables = {arrayOf("a", {4}, {1, 2, 3, 6}), arrayOf("θ", {4}, {0, 0, 4, gap}),
                          arrayOf("air temp", {4}, {1, 1, 1, 1})}};
}

double valueOf(const std::string& formula, const std::string& device = "cpu")
{
    return run(line(), {.quantities = {formula}}, device).variables[0].values()[0];
}

std::string repeated(const std::string& text, std::size_t count)
{
    return join(Names(count, text), "");
}

/// Solid-body rotation, u = cos φ, on a band of the globe.
Dataset rotation()
{
    constexpr Index rows = 121;
    std::vector<double> speeds;
    for (const double row : ramp(rows))
        speeds.insert(speeds.end(), 8, std::cos((row - 60) * std::numbers::pi / 180));
    Dataset dataset{.variables
                    = {arrayOf("u", {rows, 8}, speeds), arrayOf("v", {rows, 8}, std::vector(rows * 8, 0.0))}};
    for (Variable& field : dataset.variables) {
        field.dims[0].metric = Metric::Latitude;
        field.dims[1].metric = Metric::Longitude;
        field.dims[1].nodes = ramp(8);
        for (const double row : ramp(rows))
            field.dims[0].nodes.push_back(row - 60);
    }
    return dataset;
}

} // namespace

class Formulas : public QObject {
    Q_OBJECT

private slots:
    void bindsAsOnPaper()
    {
        for (const auto& [formula, value] : {std::pair{"-2^2", -4.0},
                                             {"2^3^2", 512},
                                             {"2**-1", 0.5},
                                             {"8/2/2 - 1 - 1", 0},
                                             {"-a'^2", -3.5},
                                             {"a'a'", 3.5},
                                             {"a′a’ − 1", 2.5},
                                             {"1 < a <= 3", 0.5},
                                             {"a > 1 and not a == 6 or a < 0", 0.5},
                                             {"`air temp` * pi", std::numbers::pi},
                                             {"air temp", 1},
                                             {"x*a", 6.5},
                                             {"mean(a) - a", 0},
                                             {"abs(a')", 1.5}})
            VERIFY_CLOSE(std::vector{valueOf(formula)}, {value}, 1e-15, 1);
    }

    void gapsSpreadThroughEveryOperation_data() { addDeviceRows(); }
    void gapsSpreadThroughEveryOperation()
    {
        const Result result = run(
            line(), {.quantities = {"θ > 1", "max(θ, 1)", "θ^0", "where(θ, 1, 2)", "a'θ'", "where(isnan(θ), 8, θ)"}},
            currentDevice());
        QCOMPARE(fmt::format("{:.6g} {:.6g}", result.variables[0].values()[0], result.variables[4].values()[0]),
                 "0.333333 1.33333");
        VERIFY_CLOSE(std::vector{result.variables[1].values()[0], result.variables[2].values()[0],
                                 result.variables[3].values()[0], result.variables[5].values()[0]},
                     {2, 1, 5.0 / 3, 3}, 1e-15);
    }

    void namedQuantitiesBuildOnEachOther()
    {
        QCOMPARE(csvOf(run(line(), {.quantities = {"twice = 2*half", "twice + a"},
                                    .definitions = {"half = a/2", "a = a + 1"}})),
                 "twice,twice + a\n4,8\n");
        VERIFY_ERROR(run(line(), {.quantities = {"p"}, .definitions = {"p = q", "q = p + 1"}}),
                     "defined in terms of itself");
        const Scratch scratch;
        const Request own{
            .quantities = {"energy"},
            .library
            = scratch.write("mine.txt", "\xEF\xBB\xBF# mine\r\nenergy = missing^2\r\nenergy = a^2 / 2  # Energy\r\n")};
        QCOMPARE(run(line(), own).variables[0].values()[0], 6.25);
        QCOMPARE(offeredQuantities(line(), own).at(0).description, "Energy");
        VERIFY_ERROR(run(line(), {.quantities = {"a"}, .library = scratch.write("bad.txt", "\nb = a +")}),
                     "bad.txt, line 2");
    }

    void readyMadeQuantitiesHaveTheirUnits()
    {
        const Dataset demo = makeDemo();
        const Result result = run(demo, {.quantities = {"tke", "heat_flux", "vorticity", "N2", "Ri", "skewness",
                                                        "shear", "dissipation", "T + u"},
                                         .definitions = {"nu = 1e-6"},
                                         .select = {"time=0,z=20"}});
        Names units;
        for (const Variable& column : result.variables)
            units.push_back(column.units);
        QCOMPARE(join(units), "m2 s-2, m °C s-1, s-1, s-2, 1, 1, s-1, s-2, ");
        const Result moments = run(demo, {.quantities = {"w'^3", "w'^2"}, .select = {"time=0,z=20"}});
        VERIFY_NEAR(result.at("skewness").values()[0],
                    moments.variables[0].values()[0] / std::pow(moments.variables[1].values()[0], 1.5), 1e-12);
        QCOMPARE_GT(offeredQuantities(demo, {}).size(), 15U);
        QVERIFY(offeredQuantities(line(), {}).empty());
    }

    void derivativesOnTheSphereArePerMetre()
    {
        const Result result
            = run(rotation(), {.quantities = {"-ddy(u) + curvature*u", "ddx(u*0 + x)"}, .select = {"y=90,x=3"}});
        VERIFY_NEAR(result.variables[0].values()[0], 2 * std::sin(29.5 * std::numbers::pi / 180) / 6371e3, 1e-4);
        VERIFY_NEAR(result.variables[1].values()[0], 180 / std::numbers::pi / 6371e3 / std::cos(std::numbers::pi / 6),
                    1e-14);
    }

    void theRealLesIsFreeOfDivergenceWhateverItsHalosHold_data() { addDeviceRows(); }
    void theRealLesIsFreeOfDivergenceWhateverItsHalosHold()
    {
        REQUIRE_SAMPLE(path, "ocean/oceananigans_les_checkpoint_halo1.jld2");
        Dataset les = openFile(path);
        for (int round = 0; round < 2; ++round) {
            const Result result = run(
                les, {.quantities = {"abs(ddx(u) + ddy(v) + ddz(w))", "abs(ddx(u))"}, .stats = "max"}, currentDevice());
            VERIFY_CLOSE(result.variables[1].values(), std::vector(16, 0.0), 1e-13,
                         std::ranges::max(result.variables[3].values()));
            for (Variable& field : les.variables) {
                const Shape shape = field.shape();
                std::vector<double> values = field.source->readDoubles(wholeBox(shape));
                auto value = values.begin();
                forEachIndex(shape, [&](const Shape& index) {
                    *value++ += std::ranges::equal(index, shape, [](Index i, Index n) { return i > 0 && i < n - 1; })
                                    ? 0
                                    : 1e30;
                });
                field.source = memorySource(values, shape);
            }
        }
    }

    void conditionalMeansReportTheFractionKept_data() { addDeviceRows(); }
    void conditionalMeansReportTheFractionKept()
    {
        QCOMPARE(csvOf(run(line(), {.quantities = {"a", "a'"}, .where = "a' >= 0", .stats = "std"}, currentDevice())),
                 "a,std(a),a',std(a'),fraction\n4.5,1.5,1.5,1.5,0.5\n");
        const Dataset staggered{.variables = {arrayOf("T", {3}, {10, 20, 30}), arrayOf("u", {4}, {0, 3, -1, 0})}};
        QCOMPARE(run(staggered, {.quantities = {"T"}, .locations = {"u=fcc"}, .where = "u > 0"}, currentDevice())
                     .variables[0]
                     .values()[0],
                 15.0);
    }

    void histogramsCountWeighAndAverage_data() { addDeviceRows(); }
    void histogramsCountWeighAndAverage()
    {
        const Dataset dataset{.variables = {arrayOf("a", {2, 1, 4}, {0, 1, 3, 4, 1, gap, 1, 9}),
                                            arrayOf("b", {2, 1, 4}, {0.1, 0.3, 5, 7, 2, 2, 4, 0})}};
        Request request{
            .analysis = Analysis::Histogram, .quantities = {"a"}, .bins = "2", .range = "0:4", .meanOf = "b"};
        const Result result = run(dataset, request, currentDevice());
        VERIFY_CLOSE(result.at("count").values(), {2, 2, 2, 0}, 0);
        VERIFY_CLOSE(result.at("density").values(), {0.25, 0.25, 1.0 / 3, 0}, 1e-15);
        VERIFY_CLOSE(result.at("mean(b)").values(), {0.2, 6, 3, gap}, 1e-15);
        VERIFY_CONTAINS(join(result.notes), "1 points lie outside");
        request = {.analysis = Analysis::Histogram,
                   .quantities = {"a", "b"},
                   .select = {"z=0"},
                   .weights = "1 + x",
                   .bins = "2,1"};
        VERIFY_CLOSE(run(dataset, request, currentDevice()).at("density").values(), {0.3 / 13.8, 0.7 / 13.8}, 1e-15);
        request = {.analysis = Analysis::Histogram, .quantities = {"a"}, .over = "z", .bins = "3"};
        VERIFY_CLOSE(run(dataset, request, currentDevice()).at("count").values(), {2, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1},
                     0);
    }

    void errorsPointAtTheirColumn()
    {
        VERIFY_ERROR(valueOf("θ + * 2"), "Column 5: A value is missing before '*'.\n  θ + * 2\n      ^");
        VERIFY_ERROR(valueOf("sqrt(a"), "Column 7: A closing bracket");
        VERIFY_ERROR(valueOf("2 a"), "Column 3: An operator is missing");
        VERIFY_ERROR(valueOf("a + sqr(a)"), "Column 5: There is no function 'sqr'. Did you mean 'sqrt'?");
        VERIFY_ERROR(valueOf("a + `air_temp`"), "Did you mean 'air temp'?");
        VERIFY_ERROR(valueOf("max(a)"), "max takes 2 arguments");
        VERIFY_ERROR(valueOf("tke"), "does not fit line");
    }

    void takesLongChainsAndRefusesLonger_data() { addDeviceRows(); }
    void takesLongChainsAndRefusesLonger()
    {
        QCOMPARE(valueOf("a" + repeated(" + a", 2048), currentDevice()), 3.0 * 2049);
        VERIFY_ERROR(valueOf("a" + repeated("+a", 5000)), "limit of 4096 operations");
        VERIFY_ERROR(valueOf(repeated("(", 30000)), "limit of 128");
        VERIFY_ERROR(valueOf(repeated("-", 30000)), "limit of 128");
        VERIFY_ERROR(valueOf(repeated(" ", 70000)), "limit of 65536 bytes");
    }
};

HALOCLINE_SUITE(Formulas)
#include "tst_formulas.moc"
