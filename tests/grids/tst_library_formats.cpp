#include "compute/core/files.h"
#include "tests/grids/grid_suite.h"

#include <hdf5.h>

using namespace halocline;
using namespace halocline::test;

class LibraryFormats : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    static std::string written(const std::string& name) { return HALOCLINE_SOURCE_DIR "/tests/grids/written/" + name; }

private slots:
    void gribAgreesWithEccodes()
    {
        REQUIRE_SAMPLE(levels, "ocean/grib/regular_gg_ml_g2.grib");
        VERIFY_CLOSE(firstOf(runOnFiles({.files = {levels}, .quantities = {"t"}, .select = {"z=0"}})), {209.583}, 1e-5);
        REQUIRE_SAMPLE(gaps, "ocean/grib/fields_with_missing_values.grib");
        VERIFY_CLOSE(firstOf(runOnFiles({.files = {gaps}, .select = {"time=0"}})), {282.294}, 1e-4);
        REQUIRE_SAMPLE(reduced, "ocean/grib/reduced_gg.grib");
        VERIFY_QUIETLY(runOnFiles({.files = {reduced}, .quantities = {"sin(lat*pi/180)^2"}}), {1.0 / 3}, 1e-3);
        const std::string bytes = readFile(levels, 1 << 20);
        VERIFY_ERROR(runOnFiles({.files = {m_scratch.write("cut.grib", bytes.substr(0, bytes.size() - 5000))}}),
                     "cut short");
    }

    void vtkGridsHaveTheirCoordinates()
    {
        // Its own library wrote these: tests/peers/write_samples.py. p is x + 10y + 100z on the points.
        VERIFY_QUIETLY(runOnFiles({.files = {written("image.vti")}, .quantities = {"p"}}), {23, 323}, 1e-7);
        VERIFY_QUIETLY(
            runOnFiles(
                {.files = {written("image.vti")}, .quantities = {"horizontal_divergence"}, .select = {"x=1,y=1,z=0"}}),
            {3}, 1e-7);
        // Its cells are 1 and 3 wide, and hold 4 and 8.
        VERIFY_QUIETLY(runOnFiles({.files = {written("stretched.vtr")}, .quantities = {"c"}}), {7}, 1e-14);
        const Result sheared = runOnFiles({.files = {written("sheared.vts")}, .quantities = {"c"}});
        VERIFY_CLOSE(firstOf(sheared), {7}, 1e-14);
        VERIFY_CONTAINS(join(sheared.warnings), "The grid is curved");
    }

    void aVtkCollectionRunsAlongTime()
    {
        for (const char* name : {"a.vtr", "b.vtr"})
            std::filesystem::copy(written("stretched.vtr"), m_scratch / name);
        const std::string series = m_scratch.write("all.pvd", R"(<VTKFile type="Collection"><Collection>
            <DataSet timestep="2.5" file="b.vtr"/><DataSet timestep="0.5" file="a.vtr"/></Collection></VTKFile>)");
        QCOMPARE(csvOf(runOnFiles({.files = {series}, .quantities = {"c"}, .select = {"z=0"}})),
                 "time,c\n0.5,7\n2.5,7\n");
        VERIFY_ERROR(runOnFiles({.files = {m_scratch.write("a.vtu", R"(<VTKFile type="UnstructuredGrid">)")}}),
                     "Resample it");
    }

    void everyFilterIsReadOrNamed()
    {
        for (const char* filter : {"zstd", "blosc", "bzip2", "lzf"})
            VERIFY_CLOSE(
                firstOf(runOnFiles({.files = {written("filters.h5")}, .quantities = {filter}, .over = "none"})),
                tabulated({600}, [](double, double, double i) { return std::fmod(i, 7); }), 0);
        VERIFY_ERROR(runOnFiles({.files = {written("filters.h5")}, .quantities = {"lz4"}}), "filter");
    }

    void aNewerFormIsNotCalledMerelyDamaged()
    {
        if (H5_VERS_MAJOR < 2)
            VERIFY_ERROR(runOnFiles({.files = {written("version_2.h5")}}), "a newer form of HDF5");
    }

    void aFileThatIsStillOpenForWritingIsRead()
    {
        for (const char* name : {"open.h5", "swmr.h5"})
            VERIFY_CLOSE(firstOf(runOnFiles({.files = {written(name)}, .over = "none"})), {1, 2, 3}, 0);
    }
};

HALOCLINE_SUITE(LibraryFormats)
#include "tst_library_formats.moc"
