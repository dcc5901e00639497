#include "compute/io/formats/open.h"
#include "compute/service/outputs.h"
#include "compute/service/service.h"
#include "tests/grids/grid_suite.h"
#include <sstream>

using namespace halocline;
using namespace halocline::test;

class Runs : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    std::string column(const std::string& name, const Values& heights, const Values& values)
    {
        return NetcdfSample{{{"z", std::ssize(heights)}}, {{"z", {"z"}, heights, metres}, {"a", {"z"}, values}}}.write(
            m_scratch / name);
    }

    static std::string tableOf(const Request& request)
    {
        std::ostringstream table;
        writeTable(Service().run(request), table);
        return table.str();
    }

private slots:
    void runsShareATableAndAFile()
    {
        const Request request{
            .runs = {"calm=" + column("a.nc", {0, 1}, {1, 2}), "=windy, 2=" + column("b.nc", {0, 1}, {4, 8})}};
        VERIFY_ERROR(tableOf(request), "NAME=FILE");
        const Request both{.runs = {request.runs[0].text(), "+b, 2=" + m_scratch / "b.nc"}};
        QCOMPARE(tableOf(both), "run,z,a\ncalm,0,1\ncalm,1,2\n\"'+b, 2\",0,4\n\"'+b, 2\",1,8\n");
        writeOutputs({{m_scratch / "out.nc", m_scratch / "out.npy", m_scratch / "out.json"}}, Service().run(both),
                     {both});
        QCOMPARE(openFile(m_scratch / "out.nc").at("a").dims[0].labels, (Names{"calm", "+b, 2"}));
        QCOMPARE(openFile(m_scratch / "out.npy").variables[0].values(), (Values{1, 2, 4, 8}));
        VERIFY_CONTAINS(readFile(m_scratch / "out.json"), "calm=./a.nc");
        QCOMPARE(tableOf(readRecipe(m_scratch / "out.json").request), tableOf(both));
        VERIFY_ERROR(checkOutputs({{m_scratch / "b.nc"}}, {both}), "is an input");
    }

    void minusNeedsEqualAxes()
    {
        Request request{.files = {column("base.nc", {0, 1}, {1, 2})},
                        .runs = {"b=" + column("b.nc", {0, 1}, {4, 8})},
                        .minus = "base"};
        QCOMPARE(tableOf(request), "run,z,a\nb,0,3\nb,1,6\n");
        request.runs.emplace_back("fine=" + column("c.nc", {0, 0.5, 1}, {5, 5, 5}));
        VERIFY_ERROR(tableOf(request), "3 points of z from 0 m to 1 m against 2 points");
        request.levels = "height=0.5";
        QCOMPARE(tableOf(request), "run,height,a\nb,0.5,4.5\nfine,0.5,3.5\n");
        request.minus = "other";
        VERIFY_ERROR(tableOf(request), "The runs are: base, b, fine");
    }

    void unlikeUnitsAreNamed()
    {
        const NetcdfSample coarse{{{"z", 2}}, {{"z", {"z"}, {0, 1}, {{"units", "km"}}}, {"a", {"z"}, {1, 2}}}};
        Request request{.runs = {"a=" + column("a.nc", {0, 1}, {1, 2}), "k=" + coarse.write(m_scratch / "k.nc")}};
        VERIFY_CONTAINS(join(Service().run(request).warnings), "z is in 'm' in a, and in 'km' in k");
        request.minus = "a";
        VERIFY_ERROR(tableOf(request), "z in 'km' against 'm'");
        VERIFY_ERROR(Service().run({.analysis = Analysis::Spectrum,
                                    .quantities = {"u", "T"},
                                    .select = {"time=0,z=3"},
                                    .along = "x",
                                    .energy = true}),
                     "units differ");
    }

    void gridsMayDiffer()
    {
        const Request request{.runs
                              = {"a=" + column("a.nc", {0, 1}, {1, 2}), "c=" + column("c.nc", {0, 0.5, 1}, {5, 6, 7})}};
        writeOutputs({{m_scratch / "out.nc"}}, Service().run(request), {request});
        QCOMPARE(openFile(m_scratch / "out.nc").at("a_c").values(), (Values{5, 6, 7}));
    }

    void aRunMayBeAFolderOrAPattern()
    {
        m_scratch.write("run/log.txt", "step 1");
        column("run/low.nc", {0, 1}, {1, 2});
        column("run/up.nc", {2, 3}, {3, 4});
        for (const char* path : {"run", "run/", "run/*.nc"})
            QCOMPARE(tableOf({.runs = {"r=" + m_scratch / path}, .over = "z"}), "run,a\nr,2.5\n");
        VERIFY_ERROR(tableOf({.runs = {"r=" + m_scratch / "none*"}}), "none*");
    }

    void theEnergyIntegratesToThatOfTheEddies()
    {
        const Request profile{.quantities = {"tke"}, .select = {"time=0,z=28:"}, .primesAbout = "x"};
        const Result spectra = Service().run({.analysis = Analysis::Spectrum,
                                              .quantities = {"u", "v", "w"},
                                              .select = profile.select,
                                              .along = "x",
                                              .energy = true});
        const Variable& energy = spectra.at("energy");
        Values integrals(energy.dims[0].size);
        for (Index i = 0; const double density : energy.values())
            integrals[i++ / energy.dims[1].size] += density * energy.dims[1].nodes[1];
        VERIFY_CLOSE(integrals, firstOf(Service().run(profile)), 1e-5);
        VERIFY_CONTAINS(
            join(
                Service()
                    .run({.analysis = Analysis::Spectrum, .quantities = {"ke"}, .select = profile.select, .along = "x"})
                    .warnings),
            "--energy");
    }
};

HALOCLINE_SUITE(Runs)
#include "tst_runs.moc"
