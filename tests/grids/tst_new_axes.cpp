#include "tests/grids/grid_suite.h"

using namespace halocline;
using namespace halocline::test;

class NewAxes : public QObject {
    Q_OBJECT

    /// Two columns of three levels. The second is 10 m higher, and its values are 100 more.
    static Dataset slope()
    {
        Dataset dataset{.variables = {arrayOf("a", {3, 2}, {0, 100, 1, 101, 2, 102}),
                                      arrayOf("h", {3, 2}, {0, 10, 10, 20, 20, 30})},
                        .facts = {{GridQuantity::Height, Provenance::Stated, "h", "h"}}};
        for (Variable& field : dataset.variables)
            field.dims[0].role = Role::Z;
        return dataset;
    }

    static Values of(const Request& request) { return firstOf(run(slope(), request, currentDevice())); }

private slots:
    void levelsAreInterpolatedAndNeverExtrapolated_data() { addDeviceRows(); }
    void levelsAreInterpolatedAndNeverExtrapolated()
    {
        VERIFY_CLOSE(of({.quantities = {"a"}, .levels = "height=0:30:10", .over = "none"}),
                     {0, gap, 1, 100, 2, 101, gap, 102}, 1e-14);
        VERIFY_CLOSE(of({.quantities = {"a"}, .levels = "depth=-15,-25"}), {51, 101.5}, 1e-14);
        const Result result = run(slope(), {.quantities = {"a"}, .levels = "height=15,40"});
        QCOMPARE(csvOf(result), "height,a\n15,51\n40,\n");
        VERIFY_CONTAINS(join(result.warnings), "around height = 40 m");
        QCOMPARE(run(slope(), {.quantities = {"a"}, .levels = "height"}).variables[0].dims[0].nodes,
                 (Values{0, 5, 10, 15, 20, 25, 30}));
    }

    void primesAreOfTheInterpolatedValues_data() { addDeviceRows(); }
    void primesAreOfTheInterpolatedValues()
    {
        VERIFY_CLOSE(of({.quantities = {"a'a'"}, .levels = "height=15"}), {49.5 * 49.5}, 1e-14);
        VERIFY_CLOSE(of({.quantities = {"a*a"}, .levels = "height=15", .select = {"x=0"}}), {2.5}, 1e-14);
        VERIFY_CLOSE(of({.quantities = {"maxover(a, x)"}, .levels = "height=10,20", .select = {"height=@20"}}), {101},
                     1e-14);
        VERIFY_CLOSE(of({.quantities = {"ddz(mean(a, x))"}, .levels = "height=10,20", .select = {"z=:"}}), {0.1, 0.1},
                     1e-14);
    }

    void pressureIsInterpolatedInItsLogarithm()
    {
        const NetcdfSample sample{
            {{"level", 2}, {"x", 2}},
            {{"level", {"level"}, {1000, 250}, {{"units", "hPa"}}}, {"a", {"level", "x"}, {0, 2, 8, 10}}}};
        VERIFY_QUIETLY(runOn(sample, {.levels = "pressure=100000,50000,25000"}), {1, 5, 9}, 1e-13);
    }

    void theHighestCrossingIsTaken_data() { addDeviceRows(); }
    void theHighestCrossingIsTaken()
    {
        Dataset folded = slope();
        folded.variables.push_back(folded.variables[0]);
        folded.variables[2].name = "c";
        folded.variables[2].source = memorySource(Values{0, 0, 2, 2, 0, 0}, {3, 2});
        const Request request{.quantities = {"height"}, .levels = "c=1", .select = {"x=0"}};
        VERIFY_CLOSE(firstOf(run(folded, request, currentDevice())), {15}, 1e-14);
        folded.facts[0].formula = "-h";
        VERIFY_CLOSE(firstOf(run(folded, request, currentDevice())), {-5}, 1e-14);
    }

    void layersAddUpExactly_data() { addDeviceRows(); }
    void layersAddUpExactly()
    {
        // The first column has cells from -5 to 25 m.
        const Request request{.quantities = {"content(a)", "a", "content(1 + 0*a)"},
                              .layers = "height=-5,10,17,40,50",
                              .select = {"x=0"}};
        const Result result = run(slope(), request, currentDevice());
        VERIFY_CLOSE(firstOf(result), {5, 9, 16, 0}, 1e-14);
        VERIFY_CLOSE(result.variables[1].values(), {5.0 / 15, 9.0 / 7, 2, gap}, 1e-14);
        VERIFY_CLOSE(result.variables[2].values(), {15, 7, 8, 0}, 1e-14);
        VERIFY_CLOSE(of({.quantities = {"content(a)"}, .layers = "a=0,50,200"}), {15, 1515}, 1e-14);
        VERIFY_CLOSE(of({.quantities = {"integral(content(a), x)"}, .layers = "a=0,50,200"}), {30, 3030}, 1e-14);
        VERIFY_CLOSE(of({.quantities = {"a"}, .layers = "height=0,20"}), {(0 + 10 + 10 + 1000 + 505) / 35.0}, 1e-14);
        VERIFY_CONTAINS(join(run(slope(), {.quantities = {"a"}, .layers = "height=0,20"}).warnings),
                        "runs from 0 to 30");
    }

    void aPathFollowsItsLine_data() { addDeviceRows(); }
    void aPathFollowsItsLine()
    {
        const Dataset plane{
            .variables
            = {arrayOf("a", {5, 4}, tabulated({5, 4}, [](double, double j, double i) { return i + 10 * j; }))}};
        const Result result = run(plane, {.path = "0,0:3,4"}, currentDevice());
        QCOMPARE(result.variables[0].dims[0].key(), "distance");
        VERIFY_CLOSE(result.variables[0].dims[0].nodes, ramp(6), 1e-12);
        VERIFY_CLOSE(firstOf(result), {0, 8.6, 17.2, 25.8, 34.4, 43}, 1e-12);
        VERIFY_CLOSE(firstOf(run(plane, {.path = "0,0:3,4", .over = "distance"})), {21.5}, 1e-12);
        VERIFY_CONTAINS(join(run(plane, {.path = "2,1:6,1"}).warnings),
                        "3 of the 5 points of the path lie off the grid");
        VERIFY_ERROR(run(plane, {.path = "20,1:60,1"}), "Its x runs from 0 to 3");
    }

    void aPathCrossesACurvedGridAndTheDateLine()
    {
        // A lattice that is turned by 37°.
        const auto longitude
            = [](double, double j, double i) { return std::remainder(179 + 0.08 * i - 0.06 * j, 360); };
        const auto latitude = [](double, double j, double i) { return 0.06 * i + 0.08 * j; };
        const NetcdfSample turned{{{"j", 30}, {"i", 40}},
                                  {{"lon", {"j", "i"}, tabulated({30, 40}, longitude), east},
                                   {"lat", {"j", "i"}, tabulated({30, 40}, latitude), north},
                                   {"a", {"j", "i"}, tabulated({30, 40}, latitude), {{"coordinates", "lon lat"}}}}};
        const Result result = runOn(turned, {.quantities = {"a"}, .path = "179.5,1:180.5,3"});
        VERIFY_QUIETLY(result, result.at("lat").values(), 1e-4);
        VERIFY_NEAR(result.variables[0].dims[0].nodes.back(), std::hypot(1, 2) * degree * earthRadius, 1e-3);
    }

    void whatLevelsCannotGiveIsSaid()
    {
        VERIFY_ERROR(run(slope(), {.quantities = {"integral(cumint(a, z), x)"}, .levels = "height=15,25"}), "--layers");
        const auto warningsOf = [](const Request& request) { return join(run(slope(), request).warnings); };
        VERIFY_CONTAINS(
            warningsOf({.quantities = {"integral(a, z)"}, .levels = "height=15,25", .select = {"height=0"}}),
            "whole column");
        VERIFY_CONTAINS(warningsOf({.quantities = {"integral(a, z)"}, .select = {"z=@0:@20"}}), "and not metres");
        VERIFY_CONTAINS(warningsOf({.quantities = {"ddz(mean(a))"}, .over = "x,z"}), "so that gives 0");
        VERIFY_ERROR(run({.variables = {arrayOf("a", {1, 2, 2}, ramp(4))}}, {.levels = "depth=5"}), "one level");
    }

    void wrongAxesAreRefused()
    {
        for (const auto& [levels, cause] :
             std::map<std::string, std::string>{{"height=1,3,2", "must rise or fall"},
                                                {"height=0:1", "is not understood"},
                                                {"height=0:1:0", "limit of 10000"},
                                                {"x=1", "must vary along the model's z"},
                                                {"pressure=1", "does not give the pressure"}})
            VERIFY_ERROR(run(slope(), {.quantities = {"a"}, .levels = levels}), cause);
        VERIFY_ERROR(run(slope(), {.levels = "height=1", .layers = "height=1,2"}), "give one of them");
    }
};

HALOCLINE_SUITE(NewAxes)
#include "tst_new_axes.moc"
