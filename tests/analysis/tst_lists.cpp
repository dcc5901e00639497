#include "compute/demo/demo.h"
#include "tests/support/noise.h"
#include "tests/support/sample_writers.h"

using namespace halocline;
using namespace halocline::test;

namespace {

/// The rows of a variable at some indices of its slowest axis.
Values rowsAt(const Variable& variable, const Shape& rows)
{
    const Values all = variable.values();
    const Index length = std::ssize(all) / variable.dims[0].size;
    Values picked;
    for (const Index row : rows)
        picked.insert(picked.end(), all.begin() + row * length, all.begin() + (row + 1) * length);
    return picked;
}

} // namespace

/// Selections such as z=5,0,2.
class Lists : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    Request fmapOf(const Names& select, const std::string& table = "g\na\nb\na\nb\na\nb\na\nb\n")
    {
        return {.analysis = Analysis::Fmap,
                .select = select,
                .groups = m_scratch.write("g.csv", table),
                .permutations = "100"};
    }

private slots:
    void giveTheRowsOfTheWholeResult_data() { addDeviceRows(); }
    void giveTheRowsOfTheWholeResult()
    {
        const Dataset dataset{.variables = {noiseField("T", {9, 4, 8}, 1), noiseField("w", {10, 4, 8}, 2)}};
        for (Request request : std::vector<Request>{
                 {.quantities = {"T", "w'T'", "abs(T')*w", "ddz(T'T')"}, .stats = "std"},
                 {.analysis = Analysis::Spectrum, .quantities = {"w*T'"}, .along = "x"},
                 {.analysis = Analysis::Histogram, .quantities = {"T'"}, .bins = "4", .range = "-1:1"}}) {
            request.locations = {"w=ccf"};
            const Result whole = run(dataset, request);
            request.select = {"z=7,0,3,4,7"};
            const Result listed = run(dataset, request, currentDevice());
            for (const Variable& variable : whole.variables)
                VERIFY_CLOSE(listed.at(variable.name).values(), rowsAt(variable, {7, 0, 3, 4, 7}), 1e-12);
        }
    }

    void canBeAveraged_data() { addDeviceRows(); }
    void canBeAveraged()
    {
        const Dataset series{.variables = {arrayOf("a", {6}, {1, 100, gap, 3, 100, 8})}};
        const Request request{.quantities = {"a", "a'a'", "abs(a')"}, .select = {"x=5,0,3"}};
        const Result result = run(series, request, currentDevice());
        VERIFY_NEAR(result.at("a").values()[0], 4, 1e-15);
        VERIFY_NEAR(result.at("a'a'").values()[0], 26.0 / 3, 1e-15);
        VERIFY_NEAR(result.at("abs(a')").values()[0], 8.0 / 3, 1e-15);
        VERIFY_ERROR(run(series, {.select = {"x=5,0,-1"}}), "takes index 5 twice");
        VERIFY_ERROR(run(series, {.select = {"x=0,3,3"}, .over = "none", .primesAbout = "x", .where = "a' > 0"}),
                     "takes index 3 twice");
        VERIFY_ERROR(run(series, {.analysis = Analysis::Fft, .select = {"x=0,1"}, .along = "x"}), "not a list");
    }

    void aHistogramSpansOnlyTheListedPoints()
    {
        const Dataset levels{.variables = {arrayOf("a", {3, 1, 2}, {0, 1, -50, 50, 3, 4})}};
        const Result result = run(levels, {.analysis = Analysis::Histogram, .select = {"z=2,0"}, .bins = "2"});
        QCOMPARE(result.at("count").dims[1].nodes, (Values{1, 3}));
        QCOMPARE(result.at("count").values(), (Values{0, 2, 2, 0}));
    }

    void anFmapCorrectsForOnlyTheListedVoxels_data() { addDeviceRows(); }
    void anFmapCorrectsForOnlyTheListedVoxels()
    {
        const Values all = noise(Index{8} * 5 * 3, 3);
        const Dataset alone{
            .variables = {arrayOf("a", {8, 2, 3}, gathered(all, {Walk(8, 0, 15), Walk(2, 12, -9), Walk(3, 0, 1)}))}};
        const Result listed = run({.variables = {arrayOf("a", {8, 5, 3}, all)}}, fmapOf({"y=4,1"}), currentDevice());
        QCOMPARE_LT(largestDifference(listed, run(alone, fmapOf({}))), 1e-12);
        VERIFY_ERROR(run(alone, fmapOf({"y=1,0,1"})), "takes index 1 twice");
    }

    void anFmapTakesListedSamples_data() { addDeviceRows(); }
    void anFmapTakesListedSamples()
    {
        const Dataset voxel{.variables = {arrayOf("a", {8}, {1, 99, 3, 5, 99, 7, 99, 99})}};
        // The groups are 1, 3 and 5, 7: a mean square of 16 between them, and of 2 within.
        VERIFY_NEAR(run(voxel, fmapOf({"x=5,0,3,2"}), currentDevice()).at("F").values()[0], 8, 1e-13);
        VERIFY_ERROR(run(voxel, fmapOf({"x=5,0,3,0"})), "twice");
    }
};

HALOCLINE_SUITE(Lists)
#include "tst_lists.moc"
