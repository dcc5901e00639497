#include "compute/request/open_inputs.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

class Joining : public QObject {
    Q_OBJECT
    Scratch m_scratch;

    /// One point in space, packed by `scale`.
    std::string series(const std::string& file, const std::string& name, const std::vector<double>& times,
                       const std::vector<double>& stored, double scale = 1,
                       const std::string& units = "hours since 2000-01-01", double x = 0)
    {
        return NetcdfSample{{{"time", std::ssize(times)}, {"x", 1}},
                            {{"time", {"time"}, times, {{"units", units}}},
                             {"x", {"x"}, {x}},
                             {"depth", {"x"}, {50}},
                             {name, {"time", "x"}, stored, {{"scale_factor", scale}}, NC_SHORT}}}
            .write(m_scratch / file);
    }

    std::string array(const std::string& file, double value)
    {
        return m_scratch.write(file, npyBytes("<f8", "1, 2", false, test::bytesOf(std::vector{value, value})));
    }

    static std::string tableOf(const Names& files, const Names& quantities = {"T"})
    {
        return csvOf(run(openFiles({.files = files}), {.quantities = quantities}));
    }

private slots:
    void unpacksEachFileAndConvertsItsTimes()
    {
        const Names files{series("b.nc", "T", {0, 1}, {3, 4}, 10, "days since 2000-01-02"),
                          series("a.nc", "T", {0, 12}, {2, 4}, 0.5)};
        QCOMPARE(tableOf(files), "time,T\n0,1\n12,2\n24,30\n48,40\n");
        QCOMPARE(tableOf(files, {"depth"}), "depth\n50\n");
    }

    void keepsTheLaterOfTwoRepeatedTimes()
    {
        const Names files{series("run10.nc", "T", {2, 3}, {20, 30}),
                          series("run9.nc", "T", {0, 1, 1, 2}, {0, 7, 1, 2})};
        QCOMPARE(tableOf(files), "time,T\n0,0\n1,1\n2,20\n3,30\n");
        VERIFY_CONTAINS(join(openFiles({.files = files}).warnings),
                        "later record of each is kept: 2000-01-01 01:00, 2000-01-01 02:00");
        VERIFY_CONTAINS(join(openFiles({.files = {files[1]}}).warnings), "Times repeat or step back");
    }

    void takesFilesAsSeparateVariables()
    {
        const Names files{series("T1.nc", "T", {0}, {2}), series("w.nc", "w", {0, 1}, {5, 7}),
                          series("T2.nc", "T", {1}, {3})};
        QCOMPARE(tableOf(files, {"w*T"}), "time,w*T\n0,10\n1,21\n");
    }

    void pairsSeparateVariablesByInstantAndNotByNumber()
    {
        const std::string early = series("zT.nc", "T", {0, 24}, {2, 3});
        QCOMPARE(tableOf({early, series("w1.nc", "w", {-1, 0}, {5, 7}, 1, "days since 2000-01-02")}, {"w*T"}),
                 "time,w*T\n-1,10\n0,21\n");
        const Names apart{early, series("w2.nc", "w", {0, 24}, {5, 7}, 1, "hours since 2000-01-11")};
        VERIFY_ERROR(tableOf(apart, {"w*T"}), "one has 240 where the other has 0");
        QCOMPARE(tableOf(apart, {"w"}), "time,w\n240,5\n264,7\n");
    }

    void namesBareArraysAfterTheirFiles()
    {
        QCOMPARE(
            tableOf({array("T_10.npy", 3), array("T_9.npy", 2), array("w_9.npy", 5), array("w_10.npy", 7)}, {"w*T"}),
            "time,w*T\n9,10\n10,21\n");
        QCOMPARE(tableOf({array("s0.5.npy", 3), array("s0.25.npy", 2)}, {}), "time,data\n0.25,2\n0.5,3\n");
        VERIFY_ERROR(
            tableOf({array("T_1.npy", 1), array("T_2.npy", 1), array("w_2.npy", 1), array("w_3.npy", 1)}, {"w*T"}),
            "one has 2 where the other has 1");
    }

    void ordersSnapshotsByTheTimeThatTheyState()
    {
        const auto snapshot = [&](const std::string& file, double time) {
            return NetcdfSample{{{"x", 1}}, {{"time", {}, {time}}, {"T", {"x"}, {2 * time}}}}.write(m_scratch / file);
        };
        QCOMPARE(tableOf({snapshot("april.nc", 4), snapshot("march.nc", 3)}), "time,T\n3,6\n4,8\n");
    }

    void refusesFilesThatDoNotBelongTogether()
    {
        const std::string first = series("1.nc", "T", {0}, {1});
        VERIFY_ERROR(tableOf({first, series("2.nc", "T", {1}, {1}, 1, "hours since 2000-01-01", 9)}),
                     "2.nc lies on another grid");
        VERIFY_ERROR(tableOf({first, series("3.nc", "T", {1}, {1}, 1, "s")}), "cannot be put in order");
        const std::string deeper = NetcdfSample{{{"time", 1}, {"x", 1}},
                                                {{"time", {"time"}, {5}, {{"units", "hours since 2000-01-01"}}},
                                                 {"depth", {"x"}, {60}},
                                                 {"S", {"time", "x"}, {1}}}}
                                       .write(m_scratch / "4.nc");
        VERIFY_ERROR(tableOf({first, deeper}, {"depth"}), "'depth' differs between");
        VERIFY_ERROR(tableOf({first, first}), "given twice");
    }
};

HALOCLINE_SUITE(Joining)
#include "tst_joining.moc"
