#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

class FieldViews : public QObject {
    Q_OBJECT

private slots:
    void showsStoredHalosAndBlanksThoseOfFormulas_data() { addDeviceRows(); }
    void showsStoredHalosAndBlanksThoseOfFormulas()
    {
        const Dataset dataset{.variables = {arrayOf("T", {2, 1, 2, 4}, ramp(16))}};
        Request request{.analysis = Analysis::Field, .halo = "x=1:0", .select = {"x=1:"}};
        const Result stored = run(dataset, request, currentDevice());
        QCOMPARE(stored.variables[0].values(), (Values{8, 9, 10, 11, 12, 13, 14, 15}));
        QCOMPARE(stored.report.drawn[2].edges, (Values{-1.5, -0.5, 0.5, 1.5, 2.5}));
        QVERIFY(stored.report.drawn[2].interior == (Range{1, 4}) && stored.report.drawn[2].selected == (Range{2, 4}));
        QCOMPARE(joinLabels(stored.report.selections).plain, "time = 1");

        // The prime is about the selection.
        request.quantities = {"T'"};
        VERIFY_CLOSE(run(dataset, request, currentDevice()).variables[0].values(),
                     {gap, -3.5, -2.5, -1.5, gap, 0.5, 1.5, 2.5}, 1e-15);
    }

    void turnsEveryAxisUpwardWhateverTheStorage()
    {
        Variable field = arrayOf("T", {2, 1, 3}, ramp(6));
        field.dims = namelessDimensions({3, 1, 2});
        field.columnMajor = true;
        field.dims[0].nodes = {-1, -4, -10};
        field.dims[0].edges = {0, -2, -6, -14};
        const Result result = run({.variables = {field}}, {.analysis = Analysis::Field, .mask = "T != 4"});
        VERIFY_CLOSE(result.variables[0].values(), {2, 5, 1, gap, 0, 3}, 0);
        QCOMPARE(result.variables[0].dims[0].allNodes(), (Values{-10, -4, -1}));
        QCOMPARE(result.report.drawn[0].edges, (Values{-14, -6, -2, 0}));
    }

    void saysThatAListIsOutlinedByItsSpan()
    {
        const Dataset dataset{.variables = {arrayOf("T", {2, 6}, ramp(12))}};
        const Result listed = run(dataset, {.analysis = Analysis::Field, .select = {"x=4,1"}});
        QVERIFY(listed.report.drawn[2].selected == (Range{1, 5}));
        VERIFY_CONTAINS(join(listed.notes), "The outline spans the listed points of x and all between them.");
        QCOMPARE(join(run(dataset, {.analysis = Analysis::Field, .select = {"x=1:5"}}).notes), "");
    }

    void thinsWithoutAveraging_data() { addDeviceRows(); }
    void thinsWithoutAveraging()
    {
        std::vector<double> squares = ramp(Index{2} * 5000);
        std::ranges::transform(squares, squares.begin(), [](double i) { return i * i; });
        const Dataset dataset{.variables = {arrayOf("T", {2, 5000}, squares)}};
        const Result result
            = run(dataset, {.analysis = Analysis::Field, .quantities = {"ddx(T)"}, .periodic = "x", .memory = "64K"},
                  currentDevice());
        VERIFY_CONTAINS(join(result.notes), "Thinned for drawing only: 1 point in 3 along x.");
        std::vector<double> expected;
        for (const double row : {0, 5000})
            for (int i = 0; i < 5000; i += 3)
                expected.push_back(std::pow(row + i, 2) - std::pow(row + (i + 4999) % 5000, 2));
        VERIFY_CLOSE(result.variables[0].values(), expected, 0);
    }
};

HALOCLINE_SUITE(FieldViews)
#include "tst_field_view.moc"
