#include "tests/grids/grid_suite.h"

using namespace halocline;
using namespace halocline::test;

class ModelGrids : public QObject {
    Q_OBJECT

private slots:
    void nemoTakesItsMeshFromBesideTheData()
    {
        REQUIRE_SAMPLE(t, "ocean/nemo_gyre/GYRE_1y_00010101_00011230_grid_T.nc");
        Request request{.files = {t}, .quantities = {"toce"}, .select = {"z=0"}};
        VERIFY_QUIETLY(runOnFiles(request), {19.411525}, 1e-7);
        VERIFY_CONTAINS(join(runOnFiles(request).notes), "mesh_mask.nc, which lies beside the data");
        request.grids = {"none"};
        VERIFY_CONTAINS(join(runOnFiles(request).warnings), "land counts as water");
        request.grids.push_back(samplePath("ocean/nemo_gyre/mesh_mask.nc"));
        VERIFY_QUIETLY(runOnFiles(request), {19.411525}, 1e-7);
    }

    void otherWeightsSayThatLandCounts()
    {
        REQUIRE_SAMPLE(t, "ocean/nemo_gyre/GYRE_1y_00010101_00011230_grid_T.nc");
        for (const char* weights : {"none", "area"}) {
            Request request{.files = {t}, .quantities = {"toce"}, .select = {"z=0"}, .weights = weights};
            VERIFY_CONTAINS(join(runOnFiles(request).warnings), "turns off the grid's land mask");
            request.mask = "tmask";
            VERIFY_QUIETLY(runOnFiles(request), {19.411525}, 1e-7);
        }
    }

    void weightsThatHoldTheLandMaskAreQuiet()
    {
        REQUIRE_SAMPLE(t, "ocean/nemo_gyre/GYRE_1y_00010101_00011230_grid_T.nc");
        Request request{.files = {t}, .quantities = {"toce"}, .select = {"z=0"}, .weights = "area*tmask"};
        VERIFY_QUIETLY(runOnFiles(request), {19.411525}, 1e-7);
        request.definitions = {"no_tmask = area"};
        request.weights = "no_tmask";
        VERIFY_CONTAINS(join(runOnFiles(request).warnings), "turns off the grid's land mask");
    }

    void readyMadeFluxesTakeNemosNames()
    {
        REQUIRE_SAMPLE(t, "ocean/nemo_gyre/GYRE_1y_00010101_00011230_grid_T.nc");
        const Names files{t, samplePath("ocean/nemo_gyre/GYRE_1y_00010101_00011230_grid_W.nc")};
        for (const auto& [name, formula] : {std::pair{"heat_flux", "woce'toce'"}, {"salt_flux", "woce'soce'"}})
            VERIFY_CLOSE(firstOf(runOnFiles({.files = files, .quantities = {name}})),
                         firstOf(runOnFiles({.files = files, .quantities = {formula}})), 1e-14);
    }

    void nemosVelocitiesLieOnTheHighFaces()
    {
        const Scratch scratch;
        const auto file = [&](const std::string& point, const std::string& name, const Values& values) {
            const std::string depth = "depth" + point;
            return NetcdfSample{{{"time", 1}, {depth, 1}, {"y", 1}, {"x", 3}},
                                {{depth, {depth}, {5}, metres}, {name, {"time", depth, "y", "x"}, values}}}
                .write(scratch / (point + ".nc"));
        };
        const Request request{.files = {file("t", "toce", {1, 1, 1}), file("u", "uoce", {2, 4, 8})},
                              .quantities = {"toce*uoce"},
                              .select = {"x=1:3"},
                              .over = "none"};
        VERIFY_CLOSE(firstOf(runOnFiles(request)), {3, 6}, 0);
    }

    void aFieldThatMakesTheMaskIsMaskedByItToo()
    {
        const NetcdfSample domain{
            {{"y", 1}, {"x", 3}},
            {{"e1t", {"y", "x"}, {1, 1, 1}}, {"e2t", {"y", "x"}, {1, 1, 1}}, {"bottom_level", {"y", "x"}, {0, 2, 4}}}};
        VERIFY_CLOSE(firstOf(runOn(domain, {.quantities = {"bottom_level"}})), {3}, 0);
    }

    void romsWeighsByVolume()
    {
        REQUIRE_SAMPLE(roms, "ocean/roms_fjord_packed.nc");
        VERIFY_QUIETLY(runOnFiles({.files = {roms}, .quantities = {"temp"}, .select = {"time=0"}, .over = "x,y,z"}),
                       {13.753881}, 1e-7);
    }

    void realCornersAndMonitorsAgree()
    {
        REQUIRE_SAMPLE(cmip, "ocean/cmip6_tos_corners.nc");
        VERIFY_QUIETLY(runOnFiles({.files = {cmip}, .quantities = {"tos"}, .select = {"time=0"}}), {18.71243}, 1e-6);
        REQUIRE_SAMPLE(box, "producers/mitgcm/flat_box");
        VERIFY_CLOSE(firstOf(runOnFiles({.files = {box}, .quantities = {"T*W"}, .select = {"time=-1,z=-1"}})),
                     {0.0003883282153750041}, 1e-9);
        REQUIRE_SAMPLE(open, "producers/mitgcm/open_boundaries");
        VERIFY_CLOSE(
            firstOf(runOnFiles({.files = {open}, .quantities = {"T"}, .select = {"time=-1"}, .over = "x,y,z"})),
            {2.9909290453899}, 1e-7);
    }

    void tablesGiveTheAreasAndMasksOfOtherModels()
    {
        const auto lattice = [](const char* y, const char* x, const char* area, const char* mask) {
            return NetcdfSample{{{y, 2}, {x, 2}},
                                {{"a", {y, x}, {1, 2, 3, mask[0] == '-' ? gap : 0}},
                                 {area, {y, x}, {1, 1, 2, 9}},
                                 {mask, {y, x}, {1, 1, 1, 0}}}};
        };
        for (const NetcdfSample& sample : {lattice("nlat", "nlon", "TAREA", "-"), lattice("nj", "ni", "tarea", "tmask"),
                                           lattice("yt_ocean", "xt_ocean", "area_t", "wet")}) {
            NetcdfSample named = sample;
            std::erase_if(named.arrays, [](const NetcdfSample::Array& array) { return array.name == "-"; });
            VERIFY_QUIETLY(runOn(named, {.quantities = {"a"}}), {9.0 / 4}, 1e-14);
        }
        for (const auto& [cells, area] : {std::pair{"nCells", "areaCell"}, {"ncol", "area"}, {"nod2", "nod_area"}}) {
            NetcdfSample mesh{{{cells, 3}}, {{"a", {cells}, {1, 2, 3}}, {area, {cells}, {1, 1, 2}}}};
            VERIFY_QUIETLY(runOn(mesh, {.quantities = {"a"}}), {9.0 / 4}, 1e-14);
            mesh.arrays.pop_back();
            VERIFY_CONTAINS(join(runOn(mesh, {.quantities = {"a"}}).warnings), "--grid");
        }
    }

    void immersedAndPartialCellsCount()
    {
        REQUIRE_SAMPLE(mask, "producers/jld2/mask.jld2");
        VERIFY_QUIETLY(runOnFiles({.files = {mask}, .quantities = {"T"}, .select = {"time=0"}}),
                       {122, 222, 322.5, 422.5}, 1e-12);
        // The lowest cells are 4 m thick in the first column, and 1.5 m in the three others.
        REQUIRE_SAMPLE(partial, "producers/jld2/partial.jld2");
        VERIFY_QUIETLY(runOnFiles({.files = {partial}, .quantities = {"T"}, .select = {"time=0,x=1,y=0"}, .over = "z"}),
                       {(1.5 * 112 + 3 * 212 + 2 * 312 + 412) / 7.5}, 1e-12);
    }
};

HALOCLINE_SUITE(ModelGrids)
#include "tst_model_grids.moc"
