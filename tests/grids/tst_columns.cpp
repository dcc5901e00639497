#include "compute/io/arrays/sink.h"
#include "tests/grids/grid_suite.h"
#include "tests/support/noise.h"

using namespace halocline;
using namespace halocline::test;

class Columns : public QObject {
    Q_OBJECT

    /// Three columns, 10 m apart, of cells that are 1, 2 and 4 m thick. The second has a gap, and the third is land.
    static Dataset columns()
    {
        Variable a = arrayOf("a", {3, 3}, {1, 5, gap, 3, gap, gap, 2, 2, gap});
        a.units = "K";
        a.dims[0]
            = {.name = "z", .role = Role::Z, .size = 3, .nodes = {0.5, 2, 5}, .edges = {0, 1, 3, 7}, .units = "m"};
        a.dims[1].nodes = {5, 15, 25};
        a.dims[1].units = "m";
        return {.variables = {a}};
    }

    static Values of(const std::string& formula, const std::string& select = "x=:")
    {
        return firstOf(run(columns(), {.quantities = {formula}, .select = {select}, .over = "none"}, currentDevice()));
    }

private slots:
    void reductionsHaveTheirValues_data() { addDeviceRows(); }
    void reductionsHaveTheirValues()
    {
        VERIFY_CLOSE(of("integral(a, z)"), {1 + 6 + 8, 5 + 8, gap}, 1e-15);
        VERIFY_CLOSE(of("integral(a, z, x)"), {10 * 28}, 1e-15);
        VERIFY_CLOSE(of("integral(1, z)"), {7}, 1e-15);
        VERIFY_CLOSE(of("sum(a, z)"), {6, 7, gap}, 0);
        VERIFY_CLOSE(of("mean(a, z)"), {15.0 / 7, 13.0 / 5, gap}, 1e-15);
        VERIFY_CLOSE(of("minover(a, z) + 10*maxover(a, z)"), {31, 52, gap}, 0);
        VERIFY_CLOSE(of("maxover(a - minover(a, x), z)"), {0, 4, gap}, 0);
        QCOMPARE(run(columns(), {.quantities = {"integral(a, z)"}}).variables[0].units, "K m");
    }

    void runningIntegralsLieOnAllFaces_data() { addDeviceRows(); }
    void runningIntegralsLieOnAllFaces()
    {
        VERIFY_CLOSE(of("cumint(a, z)"), {0, 0, gap, 1, 5, gap, 7, 5, gap, 15, 13, gap}, 1e-15);
        VERIFY_CLOSE(of("cumint(a, -z)", "x=0"), {15, 14, 8, 0}, 1e-15);
        VERIFY_CLOSE(of("cumint(a, depth)", "x=0"), {15, 14, 8, 0}, 1e-15);
        VERIFY_CLOSE(of("cumint(a, x)", "z=0"), {0, 10, 60, 60}, 1e-15);
        VERIFY_CLOSE(of("ddz(cumint(a, z))", "x=0"), {1, 3, 2}, 1e-15);
        // The trapezoid rule, with half cells at the walls.
        VERIFY_CLOSE(of("integral(cumint(a, z), z)", "x=0"), {0.5 + 8 + 44}, 1e-15);
        VERIFY_CLOSE(of("cumint(a, z)", "x=0,z=@1:@7"), {0, 6, 14}, 1e-15);
        VERIFY_CLOSE(of("cumint(a, z)", "x=0,z=@3"), {7}, 1e-15);
    }

    void searchesInterpolate_data() { addDeviceRows(); }
    void searchesInterpolate()
    {
        VERIFY_CLOSE(of("argmax(a, z)"), {2, 0.5, gap}, 0);
        VERIFY_CLOSE(of("argmin(a, depth)"), {-0.5, -5, gap}, 0);
        VERIFY_CLOSE(of("crossing(a, 2.5, z)"), {1.625, gap, gap}, 1e-15);
        VERIFY_CLOSE(of("crossing(a, 2.5, -z)"), {3.5, gap, gap}, 1e-15);
        VERIFY_CLOSE(of("crossing(a, mean(a, z), z)", "x=0"), {0.5 + 1.5 * 4 / 7}, 1e-15);
        VERIFY_CLOSE(of("at(a, z, 3.5)"), {2.5, gap, gap}, 1e-15);
        VERIFY_CLOSE(of("at(a, z, 5)"), {2, 2, gap}, 0);
        VERIFY_CLOSE(of("at(a, z, 6)"), {gap, gap, gap}, 0);
    }

    void theySeeTheSelectionAndTheMask()
    {
        const Result cut = run(columns(), {.quantities = {"integral(a, z)"}, .select = {"z=@1.5:@6,x=0"}});
        VERIFY_CLOSE(firstOf(cut), {14}, 1e-15);
        VERIFY_CONTAINS(join(cut.notes), "whole cells, from 1 m to 7 m");
        VERIFY_CLOSE(firstOf(run(columns(), {.quantities = {"integral(a, z)"}, .over = "none", .mask = "a < 3"})),
                     {9, 8, gap}, 1e-15);
    }

    void ddtIsExactForAParabola()
    {
        const NetcdfSample series{{{"time", 4}},
                                  {{"time", {"time"}, {0, 1, 3, 4}, {{"units", "minutes since 2000-01-01"}}},
                                   {"a", {"time"}, {0, 60, 540, 960}, metres}}};
        const Result rate = runOn(series, {.quantities = {"ddt(a)"}});
        VERIFY_QUIETLY(rate, {1, 2, 6, 7}, 1e-14);
        QCOMPARE(rate.variables[0].units, "m s-1");
        VERIFY_QUIETLY(runOn(series, {.quantities = {"integral(1, time)"}}), {300}, 1e-14);
    }

    void pressureCanBeTheMeasure()
    {
        const NetcdfSample air{
            {{"level", 3}}, {{"level", {"level"}, {900, 700, 500}, {{"units", "hPa"}}}, {"q", {"level"}, {3, 2, 1}}}};
        VERIFY_QUIETLY(runOn(air, {.quantities = {"integral(q, pressure)"}}), {12e4}, 1e-14);
        VERIFY_QUIETLY(runOn(air, {.quantities = {"cumint(q, pressure)"}}), {12e4, 6e4, 2e4, 0}, 1e-14);
        VERIFY_ERROR(runOn(air, {.quantities = {"integral(q, z)"}}), "pressure in place of z");
    }

    void transportsTakeMetresPerSecond()
    {
        const NetcdfSample channel{{{"z", 2}, {"x", 2}},
                                   {{"z", {"z"}, {-75, -25}, metres},
                                    {"x", {"x"}, {0, 1}, {{"units", "km"}}},
                                    {"v", {"z", "x"}, {10, 10, 20, 20}, {{"units", "centimeter/s"}}}}};
        VERIFY_QUIETLY(runOn(channel, {.quantities = {"overturning"}}), {0.03, 0.02, 0}, 1e-14);
    }

    void longitudesWrap()
    {
        const NetcdfSample ring{{{"lon", 4}}, {{"lon", {"lon"}, {0, 90, 180, 270}, east}, {"a", {"lon"}, ramp(4)}}};
        VERIFY_QUIETLY(runOn(ring, {.select = {"x=@-100"}}), {3}, 0);
        VERIFY_QUIETLY(runOn(ring, {.quantities = {"at(a, x, -135)"}}), {2.5}, 0);
    }

    void aNameCanStateItsUnits()
    {
        QCOMPARE(run(columns(), {.quantities = {"h [m] = a/9.81"}}).variables[0].units, "m");
        QCOMPARE(run(columns(), {.quantities = {"h^2"}, .definitions = {"h [m/s] = a"}}).variables[0].units, "m2 s-2");
    }

    void wrongCallsAreNamed()
    {
        for (const auto& [formula, cause] :
             std::map<std::string, std::string>{{"integral(a)", "integral(a, z)"},
                                                {"crossing(a, z, 1)", "must name an axis"},
                                                {"sum(a, y)", "no axis 'y'"},
                                                {"sum(sum(a, z), z)", "has no axis z"},
                                                {"ddt(a)", "two times"},
                                                {"a[0]", "--select"},
                                                {"content(a)", "--layers"}})
            VERIFY_ERROR(run(columns(), {.quantities = {formula}}), cause);
    }

    void densityAgreesWithGsw_data() { addDeviceRows(); }
    void densityAgreesWithGsw()
    {
        VERIFY_CLOSE(of("seawater_density(34 + a, 4*a, 1000*a)", "x=0"),
                     {1032.2544138971289, 1040.9126314342632, 1036.8108713699305}, 1e-14);
    }

    /// Every stage is cut into slabs, nested in others, and read in both storage orders.
    void slabsAndStorageOrderChangeNothing_data() { addDeviceRows(); }
    void slabsAndStorageOrderChangeNothing()
    {
        const Dataset plain{.variables
                            = {arrayOf("a", {2, 6, 7, 11}, noise(924, 1)), arrayOf("b", {6, 7, 11}, noise(462, 2))}};
        Dataset transposed = plain;
        for (Variable& field : transposed.variables) {
            Shape order = indicesIn({0, std::ssize(field.dims)});
            std::ranges::reverse(order);
            Sink copy = permuted(*field.source, order, {});
            field.source = copy.source(copy.shape());
            field.columnMajor = true;
        }
        for (Request request : std::vector<Request>{
                 {.quantities = {"cumint(a - mean(a, x, y), z)*ddx(integral(a'^2, z))", "argmax(cumint(a*b, -x), y)"},
                  .periodic = "x",
                  .over = "none",
                  .primesAbout = "x,y"},
                 {.quantities = {"a'b'", "maxover(a, time)"}, .levels = "b=-1:1:0.5"},
                 {.quantities = {"a'^2", "integral(cumint(a, z), x)"}, .layers = "b=9:-9:3", .over = "y"},
                 {.quantities = {"integral(a, z)", "a"}, .levels = "z=4.5,1", .path = "0,0:9,6:2,5"}}) {
            const Result whole = run(plain, request);
            QCOMPARE_GT(extremesOf(*whole.variables[0].source).count, 3);
            request.memory = "8K";
            QCOMPARE_LT(largestDifference(whole, run(plain, request, currentDevice())), 1e-12);
            QCOMPARE_LT(largestDifference(whole, run(transposed, request, currentDevice())), 1e-12);
        }
    }
};

HALOCLINE_SUITE(Columns)
#include "tst_columns.moc"
