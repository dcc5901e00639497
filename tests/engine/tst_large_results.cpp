#include "compute/io/arrays/sources.h"
#include "compute/io/formats/open.h"
#include "compute/service/outputs.h"
#include "tests/support/noise.h"

using namespace halocline;
using namespace halocline::test;

namespace {

Dataset boxOfNoise(bool columnMajor)
{
    Dataset dataset{.variables = {noiseField("a", {12, 50, 64}, 1), noiseField("w", {13, 50, 64}, 2)}};
    for (Variable& field : dataset.variables) {
        if (columnMajor)
            field.source = transposedSource(field.source);
        field.columnMajor = columnMajor;
    }
    return dataset;
}

} // namespace

/// Results that pass the memory limit.
class LargeResults : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private slots:
    void waitOnDiskAndAreTheSame_data()
    {
        QTest::addColumn<bool>("columnMajor");
        QTest::newRow("C order") << false;
        QTest::newRow("Fortran order") << true;
    }
    void waitOnDiskAndAreTheSame()
    {
        QFETCH(bool, columnMajor);
        using enum Analysis;
        const std::string groups = m_scratch.write("g.csv", "g\n1\n2\n1\n2\n1\n2\n1\n2\n1\n2\n1\n2\n");
        for (Request request : std::vector<Request>{
                 {.quantities = {"a", "w'a'", "w"},
                  .over = "none",
                  .primesAbout = "x,y",
                  .where = "a > -1",
                  .stats = "std,max"},
                 {.quantities = {"a'a'"}, .over = "z", .stats = "std,min,max,count"},
                 {.quantities = {"a"}, .select = {"z=9,2,3,11,0,1,4,5,6,7,8"}, .over = "none"},
                 {.analysis = Fft, .quantities = {"a"}, .along = "z"},
                 {.analysis = Fft, .quantities = {"a"}, .along = "z,y"},
                 {.analysis = Spectrum, .quantities = {"a"}, .over = "none", .along = "y", .cross = "a*a"},
                 {.analysis = Histogram, .quantities = {"a"}, .over = "x", .meanOf = "w"},
                 {.analysis = Fmap, .quantities = {"a"}, .groups = groups, .permutations = "20"}}) {
            request.locations = {"w=ccf"};
            const Result held = run(boxOfNoise(false), request);
            request.memory = "256K";
            const Result large = run(boxOfNoise(columnMajor), request);
            QCOMPARE_LT(largestDifference(large, held), 1e-12);
            QCOMPARE(large.warnings, held.warnings);
            QCOMPARE(large.notes, held.notes);
            QVERIFY(held.variables.back().source->resident());
            QVERIFY(!large.variables.back().source->resident() || request.over.text() == "z");
        }
    }

    void areWrittenInEveryFormat()
    {
        const Variable field = noiseField("a", {130, 129, 131}, 3);
        const Request request{.over = "none", .memory = "4M"};
        const Result result = run({.variables = {field}}, request);
        const Names paths{m_scratch / "a.npy", m_scratch / "a.nc", m_scratch / "a.nii"};
        writeOutputs({paths}, result, {request});
        QVERIFY(openFile(paths[0]).variables[0].values() == field.values());
        QVERIFY(openFile(paths[1]).variables[0].values() == field.values());
        QVERIFY(openFile(paths[2]).variables[0].values()
                == transposedSource(field.source)->readDoubles(wholeBox({131, 129, 130})));
    }

    void aTableReadsAcrossRuns()
    {
        const Values values = noise(2 * usualRun + 6, 4);
        const Names lines = split(trimmed(csvOf(run({.variables = {arrayOf("a", {2, usualRun + 3}, values)}},
                                                    {.over = "none", .memory = "1M"}))),
                                  "\n");
        QCOMPARE(lines.size(), values.size() + 1);
        for (std::size_t i = 0; i < values.size(); ++i)
            QVERIFY(parseNumber(split(lines[i + 1], ",").back()) == values[i]);
    }

    void aFolderThatCannotHoldThemIsNamed()
    {
        DevicePool devices(testGpus);
        VERIFY_ERROR(analyse(boxOfNoise(false), {.quantities = {"a"}, .over = "none", .memory = "256K"}, devices,
                             {.scratchFolder = m_scratch / "absent"}),
                     "The result cannot be kept in");
    }
};

HALOCLINE_SUITE(LargeResults)
#include "tst_large_results.moc"
