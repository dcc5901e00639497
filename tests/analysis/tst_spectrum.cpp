#include "compute/core/files.h"
#include "compute/demo/demo.h"
#include "compute/io/formats/npy.h"
#include "compute/io/formats/open.h"
#include "compute/io/write/array_writers.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <nlohmann/json.hpp>

#include <numbers>
#include <numeric>

using namespace halocline;
using namespace halocline::test;

namespace {

constexpr Analysis spectrum = Analysis::Spectrum;

/// Three lines of points 0.25 m apart.
Variable lines(const std::string& name, const std::vector<double>& values, bool single)
{
    Variable variable = arrayOf(name, {3, std::ssize(values) / 3}, values, single);
    variable.units = "K";
    variable.dims[1].units = "m";
    for (const double i : ramp(variable.dims[1].size))
        variable.dims[1].nodes.push_back(0.25 * i);
    return variable;
}

double integralOf(const Variable& column)
{
    const Values values = column.values();
    return std::accumulate(values.begin(), values.end(), 0.0) * column.dims.back().node(1);
}

std::vector<double> cosine(Index count, double cycles, double phase = 0)
{
    std::vector<double> values = ramp(count);
    for (double& value : values)
        value = std::cos(2 * std::numbers::pi * cycles * value / 16 + phase);
    return values;
}

} // namespace

class Spectrum : public QObject {
    Q_OBJECT

    nlohmann::json m_answers = nlohmann::json::parse(readFile(HALOCLINE_SOURCE_DIR "/tests/peers/scipy_answers.json"));

private slots:
    void matchesScipy_data() { addDeviceRows(); }
    void matchesScipy()
    {
        QCOMPARE(m_answers["spectra"].size(), 8U);
        for (const auto& answer : m_answers["spectra"]) {
            for (const bool single : {false, true}) {
                const Dataset dataset{.variables = {lines("a", answer["a"], single), lines("b", answer["b"], single)}};
                Request request{.analysis = spectrum,
                                .quantities = {"a"},
                                .along = "x",
                                .window = answer["window"].get<std::string>(),
                                .detrend = answer["detrend"].get<std::string>(),
                                .segment = answer["segment"].get<std::string>(),
                                .overlap = answer["overlap"].get<std::string>()};
                const double tolerance = single ? 1e-5 : 1e-12;
                VERIFY_CLOSE(run(dataset, request, currentDevice()).variables[0].values(), answer["power"], tolerance);
                request.cross = "b";
                const Result result = run(dataset, request, currentDevice());
                VERIFY_CLOSE(result.variables[0].dims[0].allNodes(), answer["k"], 1e-15);
                VERIFY_CLOSE(result.variables[0].values(), answer["power"], tolerance);
                for (const char* column : {"cospectrum", "quadrature"})
                    VERIFY_CLOSE(result.at(column).values(), answer[column], tolerance,
                                 std::ranges::max(result.variables[0].values()));
                if (!single && answer["window"] != "none")
                    VERIFY_CLOSE(result.at("coherence").values(), answer["coherence"], 1e-11);
                QCOMPARE(result.variables[0].units + ", " + result.variables[0].dims[0].units, "K2 m, cycles m-1");
            }
        }
    }

    void manyLinesMatchScipyInEitherOrder()
    {
        // Each of the three lines comes seven times, which leaves their mean as it is.
        const auto repeated = [](const std::string& name, const std::vector<double>& three, bool sideBySide) {
            const Index length = std::ssize(three) / 3;
            std::vector<double> values;
            for (Index i = 0; i < 21 * length; ++i)
                values.push_back(three[sideBySide ? i % 3 * length + i / 21 : i % (3 * length)]);
            Variable variable = arrayOf(name, sideBySide ? Shape{length, 21} : Shape{21, length}, values, true);
            variable.dims[sideBySide ? 0 : 1].spacing = 0.25;
            return variable;
        };
        for (const auto& answer : m_answers["spectra"]) {
            for (const bool sideBySide : {false, true}) {
                const Result result = run(
                    {.variables = {repeated("a", answer["a"], sideBySide), repeated("b", answer["b"], sideBySide)}},
                    {.analysis = spectrum,
                     .quantities = {"a"},
                     .along = sideBySide ? "y" : "x",
                     .cross = "b",
                     .window = answer["window"].get<std::string>(),
                     .detrend = answer["detrend"].get<std::string>(),
                     .segment = answer["segment"].get<std::string>(),
                     .overlap = answer["overlap"].get<std::string>()});
                VERIFY_CLOSE(result.variables[0].values(), answer["power"], 1e-5);
                for (const char* column : {"cospectrum", "quadrature"})
                    VERIFY_CLOSE(result.at(column).values(), answer[column], 1e-5,
                                 std::ranges::max(result.variables[0].values()));
                VERIFY_NEAR(result.at("cospectrum").parseval.value(), 1, 1e-4);
            }
        }
    }

    void float32KeepsTheDigitsOfAnyMagnitude_data() { addDeviceRows(); }
    void float32KeepsTheDigitsOfAnyMagnitude()
    {
        // One line for each level, so weak and strong ones lie side by side. The last has a gap.
        for (const std::vector<double>& amplitudes :
             {std::vector{1e-24, 2e-24}, {1e22, 1.0}, {1e4, 1e-6}, {1.0, 0.0}, {1.0, 1e-26}}) {
            std::vector<double> values = cosine(Index{17} * 16, 2);
            for (std::size_t i = 0; i < values.size(); ++i)
                values[i] *= amplitudes[i / 16 < 8 ? 0 : 1];
            values.back() = gap;
            const Result result
                = run({.variables = {arrayOf("a", {17, 16}, values, true)}},
                      {.analysis = spectrum, .over = "none", .along = "x", .window = "none", .gaps = "skip"},
                      currentDevice());
            for (std::size_t line = 0; line < 16; ++line)
                VERIFY_NEAR(result.variables[0].values()[line * 9 + 2], 8 * std::pow(amplitudes[line < 8 ? 0 : 1], 2),
                            1e-5);
            QVERIFY(std::isnan(result.variables[0].values().back()));
        }
        std::vector<double> planes = cosine(Index{2} * 16 * 16, 2);
        std::transform(planes.begin() + 256, planes.end(), planes.begin() + 256,
                       [](double value) { return 1e-26 * value; });
        const Result rings
            = run({.variables = {arrayOf("a", {2, 16, 16}, planes, true)}},
                  {.analysis = spectrum, .along = "x,y", .radial = true, .window = "none"}, currentDevice());
        VERIFY_NEAR(rings.variables[0].values()[rings.variables[0].dims[1].size + 2], 8e-52, 1e-5);
    }

    void middleAxisMatchesNumpyAndTheInverseRestoresIt_data() { addDeviceRows(); }
    void middleAxisMatchesNumpyAndTheInverseRestoresIt()
    {
        const Shape shape{13, 256, 1024};
        std::vector<std::complex<float>> field;
        std::vector<double> imaginary;
        for (Index i = 0; i < product(shape); ++i)
            imaginary.push_back(field
                                    .emplace_back(static_cast<float>(i * i % 1009 - 504) / 256,
                                                  static_cast<float>(i * 7919 % 997 - 498) / 256)
                                    .imag());
        const Result forward = run({.variables = {makeVariable("data", memorySource(field, shape))}},
                                   {.analysis = Analysis::Fft, .along = "y"}, currentDevice());
        for (const Statistic part : {Statistic::Real, Statistic::Imaginary}) {
            const Values values = forward.at(part).values();
            std::vector<double> picked;
            for (const std::size_t place : m_answers["middle_axis"]["places"])
                picked.push_back(values[place]);
            VERIFY_CLOSE(picked, m_answers["middle_axis"][nameOf(part)], 1e-5);
        }
        const Scratch scratch;
        OutputFile file(scratch / "spectrum.npy");
        writeNpy(forward, forward.at("data"), file);
        file.commit();
        const Dataset saved = openFile(scratch / "spectrum.npy");
        QCOMPARE(saved.variables[0].storedType, "complex64");
        VERIFY_CLOSE(run(saved, {.analysis = Analysis::Fft, .along = "y", .inverse = true}, currentDevice())
                         .variables[1]
                         .values(),
                     imaginary, 1e-5);
    }

    void bickleyJetMatchesScipy_data() { addDeviceRows(); }
    void bickleyJetMatchesScipy()
    {
        REQUIRE_SAMPLE(path, "ocean/oceananigans_bickley_no_halos.jld2");
        const Variable v
            = run(openFile(path), {.analysis = spectrum, .quantities = {"v"}, .select = {"time=-1"}, .along = "x"},
                  currentDevice())
                  .variables[0];
        VERIFY_CLOSE(v.values(), m_answers["bickley"]["power"], 1e-5);
        VERIFY_CLOSE(v.dims.back().allNodes(), m_answers["bickley"]["k"], 1e-13);
    }

    void lesSpectraIntegrateToVarianceAndFlux_data() { addDeviceRows(); }
    void lesSpectraIntegrateToVarianceAndFlux()
    {
        REQUIRE_SAMPLE(path, "ocean/oceananigans_les_checkpoint_halo1.jld2");
        Request request{.analysis = spectrum, .quantities = {"w"}, .select = {"z=12"}, .along = "x,y", .radial = true};
        VERIFY_NEAR(integralOf(run(openFile(path), request, currentDevice()).variables[0]), 7.1548691313e-5, 1e-10);
        request.cross = "T";
        const Result result = run(openFile(path), request, currentDevice());
        VERIFY_NEAR(integralOf(result.at("cospectrum")), 3.8668211381e-5, 1e-10);
        VERIFY_NEAR(result.at("cospectrum").parseval.value(), 1, 1e-12);
    }

    void theDemoFallsAsMinusFiveThirds()
    {
        const Values u = run(makeDemo(), {.analysis = spectrum,
                                          .quantities = {"u"},
                                          .select = {"time=0,z=-3"},
                                          .along = "x,y",
                                          .radial = true})
                             .variables[0]
                             .values();
        const auto band = [&](std::size_t ring) {
            return std::accumulate(&u[ring + 1], &u[2 * ring + 1], 0.0) / static_cast<double>(ring);
        };
        VERIFY_NEAR(std::log(band(32) / band(8)) / std::log(32.25 / 8.25), -5.0 / 3, 0.02);
    }

    void scalesAngularWavenumbersAndSignsThePhase()
    {
        const Dataset dataset{.variables = {lines("a", cosine(48, 2), false), lines("b", cosine(48, 2, 0.5), false)}};
        const Result result = run(
            dataset,
            {.analysis = spectrum, .quantities = {"a"}, .periodic = "x", .along = "x", .cross = "b", .angular = true});
        VERIFY_NEAR(result.variables[0].dims[0].allNodes()[2], std::numbers::pi, 1e-15);
        VERIFY_NEAR(result.variables[0].values()[2], 1 / std::numbers::pi, 1e-14);
        VERIFY_NEAR(result.at("phase").values()[2], 0.5, 1e-14);
        VERIFY_CONTAINS(csvOf(result), "kx,a,cospectrum,quadrature,coherence,phase\n");
    }

    void bareArraysKeepTheInputsAxisOrder()
    {
        const Variable table = run({.variables = {arrayOf("a", {6, 5}, cosine(30, 1.3))}},
                                   {.analysis = spectrum, .over = "none", .along = "y"})
                                   .variables[0];
        QCOMPARE(table.shape(), (Shape{5, 4}));
        const Scratch scratch;
        OutputFile file(scratch / "power.npy");
        writeNpy({}, table, file);
        file.commit();
        const Variable saved = openFile(scratch / "power.npy").variables[0];
        QCOMPARE(saved.shape(), (Shape{4, 5}));
        QCOMPARE(saved.values()[2 * 5 + 1], table.values()[1 * 4 + 2]);
    }

    void windowsOnlyWhatIsNotOnePeriod()
    {
        const auto notes = [](const Request& request) {
            return join(run({.variables = {lines("a", cosine(48, 2), false)}}, request).notes);
        };
        VERIFY_CONTAINS(notes({.analysis = spectrum, .periodic = "x", .along = "x"}), "no window");
        VERIFY_CONTAINS(notes({.analysis = spectrum, .periodic = "x", .select = {"x=1:"}, .along = "x"}),
                        "hann window");
        VERIFY_CONTAINS(notes({.analysis = spectrum, .along = "x"}), "hann window");
    }

    void refusesOrSkipsGapsAndWeighsLines_data() { addDeviceRows(); }
    void refusesOrSkipsGapsAndWeighsLines()
    {
        for (const Index length : {16, 48}) {
            std::vector<double> values = cosine(3 * length, 2);
            std::transform(values.end() - length, values.end(), values.end() - length,
                           [](double value) { return 3 * value; });
            values[length + 3] = gap;
            const Dataset dataset{.name = "d", .variables = {lines("a", values, false)}};
            Request request{.analysis = spectrum, .weights = "1 + y", .along = "x", .window = "none"};
            VERIFY_ERROR(run(dataset, request, currentDevice()),
                         "in 1 of its 3 lines along x. Use --select to take a part that has none, or --gaps skip");
            request.gaps = "skip";
            const Result result = run(dataset, request, currentDevice());
            VERIFY_NEAR(integralOf(result.variables[0]), (0.5 + 3 * 4.5) / 4, 1e-13);
            VERIFY_CONTAINS(join(result.warnings), "1 of its 3 lines");
            VERIFY_ERROR(run(dataset, {.analysis = Analysis::Fft, .along = "x"}, currentDevice()), "1 of its 3 lines");
        }
    }

    void refusesLandAndUnevenAxes()
    {
        VERIFY_ERROR(run(makeDemo(), {.analysis = spectrum, .quantities = {"T"}, .along = "z"}),
                     "Axis z is unevenly spaced");
        Variable uneven = lines("a", ramp(30), false);
        uneven.dims[1].nodes = {0, 1, 3, 4, 5, 6, 7, 8, 10, 12};
        VERIFY_ERROR(run({.variables = {uneven}}, {.analysis = spectrum, .along = "x"}), "--select x=2:8");
        QCOMPARE(run({.variables = {uneven}}, {.analysis = spectrum, .select = {"x=2:8"}, .along = "x"})
                     .variables[0]
                     .values()
                     .size(),
                 4U);
        VERIFY_ERROR(run({.variables = {uneven}}, {.analysis = spectrum}), "usage: Name the axes");
        REQUIRE_SAMPLE(path, "ocean/roms_fjord_packed.nc");
        VERIFY_ERROR(run(openFile(path), {.analysis = spectrum, .quantities = {"temp"}, .along = "x"}),
                     "has gaps (land");
    }
};

HALOCLINE_SUITE(Spectrum)
#include "tst_spectrum.moc"
