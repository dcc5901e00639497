#include "tests/grids/grid_suite.h"

using namespace halocline;
using namespace halocline::test;

class GridFiles : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    std::string tile(const std::string& name, double west, double time, const Values& values)
    {
        const Index size = std::ssize(values);
        return NetcdfSample{
            {{"time", 1}, {"x", size}},
            {{"time", {"time"}, {time}, {{"units", "s"}}},
             {"x", {"x"}, tabulated({size}, [&](double, double, double i) { return west + i; }), metres},
             {"a", {"time", "x"}, values}}}
            .write(m_scratch / name);
    }

private slots:
    void tilesJoinInSpaceAndThenInTime()
    {
        const Names files{tile("a.nc", 2, 0, {3, 4}), tile("b.nc", 0, 0, {1, 2}), tile("c.nc", 0, 5, {5, 6}),
                          tile("d.nc", 2, 5, {7, 8})};
        VERIFY_QUIETLY(runOnFiles({.files = files, .over = "none"}), {1, 2, 3, 4, 5, 6, 7, 8}, 0);
        VERIFY_ERROR(runOnFiles({.files = {files[1], tile("far.nc", 4, 0, {1, 2})}}), "a tile may be missing");
    }

    void filesThatStartTogetherAreCalledRuns()
    {
        const Result result = runOnFiles({.files = {tile("calm.nc", 0, 0, {1, 2}), tile("windy.nc", 0, 0, {5, 6})}});
        VERIFY_CONTAINS(join(result.warnings), "different runs");
        VERIFY_CONTAINS(join(result.warnings), "--run");
    }

    void aGridFileGivesAreasAndAMask()
    {
        const std::string data = tile("data.nc", 0, 0, {1, 2, 9});
        const std::string grid
            = NetcdfSample{{{"x", 3}},
                           {{"x", {"x"}, {0, 1, 2}, metres}, {"area", {"x"}, {1, 3, 1}}, {"mask", {"x"}, {1, 1, 0}}}}
                  .write(m_scratch / "cells.nc");
        VERIFY_QUIETLY(runOnFiles({.files = {data}, .grids = {grid}}), {1.75}, 1e-14);
        VERIFY_QUIETLY(runOnFiles({.files = {grid, data}}), {1.75}, 1e-14);
        VERIFY_QUIETLY(runOnFiles({.files = {data}, .mask = grid + ":mask"}), {1.5}, 1e-14);
        VERIFY_QUIETLY(runOnFiles({.files = {data}, .weights = grid + ":area"}), {16.0 / 5}, 1e-14);
        VERIFY_ERROR(runOnFiles({.files = {data}, .mask = grid}), "name one");
        VERIFY_ERROR(runOnFiles({.files = {tile("short.nc", 7, 0, {1, 2})}, .grids = {grid}}), "is not the grid of");
    }

    void theFilesOfMacosArePassedOver()
    {
        const std::string attributes = m_scratch.write("._one.nc", std::string("\0\5\26\7\0\2\0\0Mac OS X", 16));
        VERIFY_QUIETLY(runOnFiles({.files = {attributes, tile("one.nc", 0, 0, {1, 2})}}), {1.5}, 0);
    }
};

HALOCLINE_SUITE(GridFiles)
#include "tst_grid_files.moc"
