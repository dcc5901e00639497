#include "compute/io/formats/netcdf_handle.h"
#include "compute/io/formats/open.h"
#include "compute/request/open_inputs.h"
#include "tests/support/hdf5_samples.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

using namespace halocline;
using namespace halocline::test;

namespace {

std::vector<double> profileOf(const Dataset& dataset, const std::string& quantity, const std::string& over = "")
{
    return run(dataset, {.quantities = {quantity}, .over = over}).variables[0].values();
}

/// 4 by 2 cells in x and z, with a flat y and halos of 2 and 1.
std::string netcdfWithHalos(const std::string& path, const std::vector<NetcdfSample::Array>& more = {})
{
    std::vector<double> field(Index{4} * 8, 1e9);
    for (const Index k : {0, 1})
        for (const Index i : {0, 1, 2, 3})
            field[(k + 1) * 8 + i + 2] = static_cast<double>(10 * k + i);
    NetcdfSample sample{{{"x_caa", 8}, {"x_faa", 8}, {"z_aac", 4}, {"z_aaf", 5}},
                        {{"x_caa", {"x_caa"}, {-1.5, -0.5, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5}},
                         {"x_faa", {"x_faa"}, {-2, -1, 0, 1, 2, 3, 4, 5}},
                         {"z_aac", {"z_aac"}, {-5.5, -2.5, -0.5, 0.5}},
                         {"z_aaf", {"z_aaf"}, {-7, -4, -1, 0, 1}},
                         {"b", {"z_aac", "x_caa"}, field},
                         {"u", {"z_aac", "x_faa"}, field}},
                        {{"output_includes_halos", "yes"}}};
    sample.arrays.insert(sample.arrays.end(), more.begin(), more.end());
    sample.write(path);
    int file = 0;
    int group = 0;
    const std::string topology = "(Periodic, Flat, Bounded)";
    checkNetcdf(nc_open(path.c_str(), NC_WRITE, &file));
    checkNetcdf(nc_def_grp(file, "underlying_grid_reconstruction_kwargs", &group));
    checkNetcdf(nc_put_att_int(group, NC_GLOBAL, "size", NC_INT, 2, std::array{4, 2}.data()));
    checkNetcdf(nc_put_att_int(group, NC_GLOBAL, "halo", NC_INT, 2, std::array{2, 1}.data()));
    checkNetcdf(nc_put_att_text(group, NC_GLOBAL, "topology", topology.size(), topology.data()));
    checkNetcdf(nc_close(file));
    return path;
}

} // namespace

class Oceananigans : public QObject {
    Q_OBJECT
    Scratch m_scratch;

private slots:
    void dropsTheHalosThatNetcdfStores()
    {
        const Dataset dataset = openFile(netcdfWithHalos(m_scratch / "halos.nc"));
        VERIFY_CLOSE(profileOf(dataset, "b"), {1.5, 11.5}, 1e-15);
        VERIFY_CLOSE(profileOf(dataset, "b", "x,z"), {(3 * 1.5 + 11.5) / 4}, 1e-15);
        VERIFY_CLOSE(profileOf(dataset, "ddx(u)", "z"), {1, 1, 1, -3}, 1e-15);
    }

    void leavesOutSolidCellsInNetcdf()
    {
        std::vector<double> solid(Index{4} * 8);
        solid[8 + 2] = 1;
        const NetcdfSample::Array mask{"inactive_nodes_ccc", {"z_aac", "x_caa"}, solid, {}, NC_BYTE};
        const NetcdfSample::Array bottom{"bottom_height", {"x_caa"}, {-9, -9, -2.5, -9, -9, -9, -9, -9}};
        for (const NetcdfSample::Array& boundary : {mask, bottom}) {
            const Dataset dataset = openFile(netcdfWithHalos(m_scratch / (boundary.name + ".nc"), {boundary}));
            VERIFY_CLOSE(profileOf(dataset, "b"), {2, 11.5}, 1e-15);
            VERIFY_CLOSE(profileOf(dataset, "u"), {2.5, 11.5}, 1e-15);
            QCOMPARE(join(dataset.warnings), "");
        }
    }

    void readsCompressedJld2()
    {
        const Dataset dataset
            = openFile(Jld2Sample{.times = {0, 0.25, 0.5}, .compressed = true}.write(m_scratch / "z.jld2"));
        VERIFY_CLOSE(profileOf(dataset, "T", "x,y,z"), {106.5, 106.75, 107}, 1e-15);
    }

    void leavesOutSolidCellsInJld2()
    {
        const Jld2Sample sample{.bottom = [](Index i, Index) { return i == 3 ? -1.5 : -3.0; }};
        const Dataset dataset = openFile(sample.write(m_scratch / "immersed.jld2"));
        VERIFY_CLOSE(profileOf(dataset, "T"), {6, 106, 206.5}, 1e-15);
        VERIFY_CLOSE(profileOf(dataset, "u"), {6.5, 106.5, 206.5}, 1e-15);
        QCOMPARE(run(dataset, {.quantities = {"u"}, .stats = "count"}).variables[1].values(), (Values{4, 4, 8}));
    }

    void joinsPartsInTheOrderOfTheirNumbers()
    {
        const Names parts{Jld2Sample{.cells = {1, 1, 1}, .times = {3, 4}}.write(m_scratch / "a_part10.jld2"),
                          Jld2Sample{.cells = {1, 1, 1}, .times = {1, 2}}.write(m_scratch / "a_part9.jld2")};
        VERIFY_CLOSE(profileOf(openFiles({.files = parts}), "T"), {1, 2, 3, 4}, 0);
    }

    void joinsRanksAndParts()
    {
        Names files;
        for (const int rank : {2, 0, 1})
            for (const double time : {0, 1})
                files.push_back(Jld2Sample{.firstX = Index{4} * rank, .times = {time}}.write(
                    m_scratch / fmt::format("b_rank{}_part{}.jld2", rank, time + 1)));
        const Dataset whole = openFiles({.files = files});
        VERIFY_CLOSE(profileOf(whole, "T", "x,y,z"), {110.5, 111.5}, 1e-15);
        VERIFY_CLOSE(profileOf(whole, "ddx(u)", "y,z,time"), {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -11}, 1e-14);
        QCOMPARE(join(whole.warnings), "");

        const Dataset part = openFiles({.files = {files[2], files[4]}});
        VERIFY_CONTAINS(join(part.warnings), "Not every rank");
        QVERIFY(!part.find("T")->dims.back().isPeriodic());
        VERIFY_ERROR(openFiles({.files = {files[0], files[2]}}), "a rank file may be missing");
    }

    void theLastRankHoldsTheWall()
    {
        const Dataset whole
            = openFiles({.files = {Jld2Sample{}.write(m_scratch / "c_rank0.jld2"),
                                   Jld2Sample{.firstX = 4, .wallAtEast = true}.write(m_scratch / "c_rank1.jld2")}});
        VERIFY_CLOSE(profileOf(whole, "ddx(u)", "y,z"), std::vector<double>(8, 1), 1e-14);
    }
};

HALOCLINE_SUITE(Oceananigans)
#include "tst_oceananigans.moc"
