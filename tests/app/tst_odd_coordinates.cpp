#include "compute/core/random.h"
#include "tests/app/program.h"
#include "tests/support/sample_writers.h"

using namespace halocline;
using namespace halocline::test;

namespace {

NetcdfSample perturbedFile(Random& random)
{
    const auto pick = [&](const auto& choices) { return choices[random.below(choices.size())]; };
    const Values odd{gap, HUGE_VAL, -HUGE_VAL, NC_FILL_DOUBLE, 0, 1e300, -1e-300};
    const Names units{"m", "degrees_north", "degrees_east",          "days since 1-1-1", "months since 2000-02-30",
                      "s", "hPa",           "years since 9999-12-31"};
    NetcdfSample sample{{{"time", 3}, {"z", 4}, {"y", 3}, {"x", 4}}};
    for (const auto& [name, size] : sample.dimensions) {
        Values nodes = ramp(size);
        for (auto changes = random.below(size + 1); changes > 0; --changes)
            nodes[random.below(size)] = pick(odd);
        sample.arrays.push_back(
            {name, {name}, nodes, {{"units", pick(units)}, {"calendar", pick(Names{"", "360_day", "none"})}}});
    }
    sample.arrays.push_back({"a",
                             {"time", "z", "y", "x"},
                             ramp(144),
                             {{"valid_min", pick(odd)},
                              {"scale_factor", pick(Values{1, 0, gap})},
                              {"coordinates", pick(Names{"", "lon lat", "lat h", "a"})},
                              {"grid_mapping", pick(Names{"", "h", "x"})},
                              {"cell_measures", pick(Names{"", "area: h", "volume: a", "area: z", "area:"})}}});
    for (const auto& [name, unit] : {std::pair{"lon", "degrees_east"}, {"lat", "degrees_north"}, {"h", "m"}}) {
        Values values = ramp(12);
        values[random.below(12)] = pick(odd);
        sample.arrays.push_back({name, {"y", "x"}, values, {{"units", unit}, {"bounds", pick(Names{"", "h", "a"})}}});
    }
    sample.arrays[1].attributes["standard_name"] = pick(Names{"", "ocean_sigma_coordinate", "ocean_s_coordinate_g2"});
    sample.arrays[1].attributes["formula_terms"]
        = pick(Names{"", "sigma: z depth: h eta: lon", "s: a C: x depth", ":"});
    return sample;
}

} // namespace

/// Whatever a file's coordinates and attributes hold, each command gives a result or a message.
class OddCoordinates : public QObject {
    Q_OBJECT

private slots:
    void nothingCrashes_data()
    {
        QTest::addColumn<int>("seed");
        const int seeds = std::max(qEnvironmentVariableIntValue("HALOCLINE_SEEDS"), 12);
        for (int seed = 0; seed < seeds; ++seed)
            QTest::addRow("%d", seed) << seed;
    }
    void nothingCrashes()
    {
        QFETCH(int, seed);
        Random random(seed);
        const Scratch scratch;
        perturbedFile(random).write(scratch / "a.nc");
        for (const char* call : {"info --json", "profile -v a -v 'ddz(a)' -o o.csv -o o.nc -o o.svg",
                                 "profile -v a --over none --select z=@1 -o o.svg", "profile -v a --view map -o o.svg",
                                 "profile -v 'volume*ddx(a)' --over x,y,z", "spectrum -v a --along x --per km -o o.svg",
                                 "histogram -v a -o o.svg", "field -v a -o o.svg"}) {
            const Outcome outcome = shell(fmt::format("timeout 60 halocline {} a.nc; echo \" $?\"", call), scratch);
            const std::string status = split(trimmed(outcome.out), " \n").back();
            QVERIFY2(status == "0" || (contains({"1", "2"}, status) && !outcome.errors.empty()),
                     fmt::format("{}: {} {}", call, status, outcome.errors).c_str());
        }
    }

    void aFileWithNoRecordsIsDescribed()
    {
        const Scratch scratch;
        NetcdfSample{{{"time", 0}, {"x", 2}}, {{"time", {"time"}}, {"a", {"time", "x"}}}}.write(scratch / "a.nc");
        VERIFY_CONTAINS(shell("halocline info --json a.nc", scratch).out, "\"time\"");
        VERIFY_CONTAINS(shell("halocline profile a.nc", scratch).errors, "time");
    }
};

HALOCLINE_SUITE(OddCoordinates)
#include "tst_odd_coordinates.moc"
