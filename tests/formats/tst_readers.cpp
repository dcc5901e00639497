#include "compute/core/files.h"
#include "compute/demo/demo.h"
#include "compute/io/formats/hdf5_objects.h"
#include "compute/io/formats/npy.h"
#include "compute/io/formats/open.h"
#include "compute/io/write/netcdf_writer.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <hdf5_hl.h>

#include <numbers>

using namespace halocline;
using namespace halocline::test;

namespace {

std::string profileOfFile(const std::string& path, const Request& request = {})
{
    return csvOf(run(openFile(path), request));
}

template <class T>
std::string rampBytes(bool bigEndian = false)
{
    std::string bytes;
    for (const double value : ramp(12))
        bytes += test::bytesOf(std::vector{static_cast<T>(value)});
    const std::string little = bytes;
    for (std::size_t i = 0; bigEndian && i < bytes.size(); ++i)
        bytes[i] = little[i ^ (sizeof(T) - 1)];
    return bytes;
}

const NetcdfSample records{{{"time", 2}, {"z", 2}, {"x", 3}},
                           {{"T", {"time", "z", "x"}, ramp(12), {}, NC_SHORT}, {"time", {"time"}, {0, 60}}}};

} // namespace

class Readers : public QObject {
    Q_OBJECT

    Scratch m_scratch;

private slots:
    void readsNpyOfAnyTypeAndOrder()
    {
        const std::string expected = "z,data\n0,2.5\n1,8.5\n";
        for (const auto& [descr, bytes] : {std::pair{"<f8", rampBytes<double>()},
                                           {">f4", rampBytes<float>(true)},
                                           {"<f2", rampBytes<_Float16>()},
                                           {">i2", rampBytes<std::int16_t>(true)},
                                           {"|u1", rampBytes<std::uint8_t>()},
                                           {"<i8", rampBytes<std::int64_t>()}})
            QCOMPARE(profileOfFile(m_scratch.write("a.npy", npyBytes(descr, "2, 2, 3", false, bytes))), expected);
        const std::vector<double> fortran{0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11};
        const std::string path = m_scratch.write("f.npy", npyBytes("<f8", "2, 2, 3", true, test::bytesOf(fortran)));
        QCOMPARE(profileOfFile(path), expected);
        VERIFY_CLOSE(run(openFile(path), {.over = "none"}).variables[0].values(), ramp(12), 0);
    }

    void readsComplexNpy()
    {
        const std::string path
            = m_scratch.write("c.npy", npyBytes("<c8", "2,", false, test::bytesOf(std::vector<float>{3, 4, 5, 12})));
        QCOMPARE(profileOfFile(path, {.quantities = {"real(data)", "imag(data)", "abs(data)"}}),
                 "real(data),imag(data),abs(data)\n4,8,9\n");
        VERIFY_ERROR(profileOfFile(path), "usage: 'data' is complex");
    }

    void readsAnyBoxOfALargeRawArray()
    {
        const Shape shape{3, 40, 3000};
        const Variable variable
            = parseNpy(memoryBytes(npyBytes("<f8", "3, 40, 3000", false, test::bytesOf(ramp(product(shape))))), "a");
        for (const Box& box :
             {Box{{1, 3}, {5, 9}, {7, 11}}, Box{{0, 2}, {1, 40}, {2, 2999}}, Box{{2, 3}, {0, 40}, {0, 3000}}})
            QCOMPARE(variable.source->readDoubles(box),
                     arrayOf("a", shape, ramp(product(shape))).source->readDoubles(box));
    }

    void testsTheFillValueBeforeUnpacking()
    {
        const NetcdfSample sample{
            {{"x", 4}},
            {{"T",
              {"x"},
              {10, -32767, 30, -1},
              {{"scale_factor", 0.5}, {"add_offset", 100.0}, {"_FillValue", -32767.0}, {"missing_value", -1.0}},
              NC_SHORT},
             {"S", {"x"}, {1, 1e20, 0, 2}, {{"missing_value", 1e20}}, NC_FLOAT},
             {"unwritten", {"x"}, {}, {}, NC_FLOAT}}};
        for (const int mode : {0, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4})
            QCOMPARE(profileOfFile(sample.write(m_scratch / "p.nc", mode), {.quantities = {"T", "S", "unwritten"}}),
                     "T,S,unwritten\n110,1,\n");
    }

    void weighsLatitudesByAreaAndLevelsByThickness()
    {
        const NetcdfSample sample{{{"lat", 3}, {"lon", 2}, {"depth", 2}, {"nv", 2}},
                                  {{"lat", {"lat"}, {90, 0, -90}, {{"units", "degrees_north"}}},
                                   {"lon", {"lon"}, {0, 180}, {{"units", "degrees_east"}}},
                                   {"depth", {"depth"}, {1, 6}, {{"bounds", "edges"}}},
                                   {"edges", {"depth", "nv"}, {0, 2, 2, 10}},
                                   {"T", {"lat", "lon"}, {0, 0, 1, 1, 0, 0}},
                                   {"S", {"depth"}, {5, 0}}}};
        const Dataset dataset = openFile(sample.write(m_scratch / "g.nc"));
        VERIFY_NEAR(run(dataset, {.quantities = {"T"}}).variables[0].values()[0], std::numbers::sqrt2 / 2, 1e-15);
        VERIFY_NEAR(run(dataset, {.quantities = {"T"}, .weights = "none"}).variables[0].values()[0], 1.0 / 3, 1e-15);
        QCOMPARE(run(dataset, {.quantities = {"S"}, .over = "depth"}).variables[0].values()[0], 1.0);
        QVERIFY(dataset.find("T")->dims[1].isPeriodic() && dataset.find("S")->dims[0].downward);
    }

    void followsLongitudesAcrossTheirSeam()
    {
        const NetcdfSample sample{
            {{"lat", 1}, {"lon", 5}},
            {{"lat", {"lat"}, {0}}, {"lon", {"lon"}, {340, 350, 0, 10, 20}}, {"G", {"lat", "lon"}, ramp(5)}}};
        const Dataset dataset = openFile(sample.write(m_scratch / "w.nc"));
        VERIFY_CLOSE(
            run(dataset, {.quantities = {"ddx(G)"}, .select = {"x=1:5"}, .over = "none"}).variables[0].values(),
            std::vector(4, 18 / std::numbers::pi / 6371e3), 1e-14);
        for (const char* range : {"lon=@-10:@20", "lon=@350:@20"})
            QCOMPARE(run(dataset, {.select = {range}}).variables[0].values()[0], 2.5);
        VERIFY_ERROR(run(dataset, {.select = {"lon=@10:@345"}}), "not one run of the axis");
    }

    void findsStaggeringFromCoordinates()
    {
        const NetcdfSample sample{
            {{"z", 2}, {"zh", 2}},
            {{"z", {"z"}, {0.5, 1.5}}, {"zh", {"zh"}, {0, 1}}, {"th", {"z"}, {10, 20}}, {"w", {"zh"}, {1, 2}}}};
        QCOMPARE(profileOfFile(sample.write(m_scratch / "s.nc"), {.quantities = {"w*th"}}), "z,w*th\n0,10\n1,30\n");
    }

    void guessesRolesOfUnknownNamesByPosition()
    {
        const NetcdfSample sample{{{"member", 2}, {"row", 2}, {"col", 3}},
                                  {{"image", {"member", "row", "col"}, ramp(12)}}};
        QCOMPARE(profileOfFile(sample.write(m_scratch / "u.nc")), "member,image\n0,2.5\n1,8.5\n");
    }

    void readsPlainHdf5()
    {
        {
            const Hdf5Id file(H5Fcreate((m_scratch / "a.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
            for (const char* group : {"run", "run/old"})
                checkHdf5(H5Gclose(H5Gcreate2(file, group, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
            const std::array<hsize_t, 3> shape{2, 2, 3};
            checkHdf5(H5LTmake_dataset_double(file, "run/tracer", 3, shape.data(), ramp(12).data()));
            checkHdf5(H5LTmake_dataset_int(file, "run/old/tracer", 3, shape.data(), std::vector(12, 7).data()));
            checkHdf5(H5LTmake_dataset_double(file, "z", 1, shape.data(), std::array{-2.0, -1.0}.data()));
        }
        QCOMPARE(profileOfFile(m_scratch / "a.h5", {.quantities = {"tracer", "run/old/tracer"}}),
                 "z,tracer,run/old/tracer\n-2,2.5,7\n-1,8.5,7\n");
    }

    void refusesEveryCutOfAFile()
    {
        for (const std::string& path :
             {records.write(m_scratch / "c.nc", 0), records.write(m_scratch / "c5.nc", NC_64BIT_DATA),
              records.write(m_scratch / "c4.nc"),
              m_scratch.write("c.npy", npyBytes("<f8", "12,", false, rampBytes<double>()))}) {
            QCOMPARE(errorOf([&] { profileOfFile(path); }), "");
            const std::string bytes = readFile(path);
            for (std::size_t size = bytes.size() - 1; size < bytes.size(); size -= 1 + bytes.size() / 60)
                VERIFY_ERROR(openFile(m_scratch.write("cut", bytes.substr(0, size))), "cut cannot be opened.");
        }
    }

    void refusesMissingAndForeignFiles()
    {
        VERIFY_ERROR(openFile(m_scratch / "absent.nc"), "absent.nc cannot be read: No such file");
        VERIFY_ERROR(openFile(m_scratch.write("notes.nc", "Dear diary")),
                     "not in a format that Halocline reads: MITgcm, Zarr, NetCDF");
        VERIFY_ERROR(openFile(m_scratch.write("o.npy", npyBytes("|O", "2,", false, ""))), "element type '|O'");
        VERIFY_ERROR(openFile(m_scratch.write("h.npy", npyBytes("<f8", "4294967296, 4294967296", false, ""))),
                     "impossible size");
    }

    void theWrittenDemoReadsBackWithNoOptions()
    {
        const Dataset demo = makeDemo();
        OutputFile file(m_scratch / "demo.nc");
        writeNetcdf(demo, {}, file);
        file.commit();
        const Request request{.quantities = {"T", "w'T'", "tke", "ddz(u)"}, .over = "x,y,z"};
        QCOMPARE_LT(largestDifference(run(openFile(m_scratch / "demo.nc"), request), run(demo, request)), 1e-12);
    }

    void writesNamesAsText()
    {
        const Dataset dataset{.variables = {arrayOf("=cmd|\"x\",y", {2}, {0.1, 0.1}), arrayOf("a/b", {2}, {1, 2})}};
        const Result result = run(dataset, {.quantities = {"=cmd|\"x\",y", "a/b"}});
        QCOMPARE(csvOf(result), "\"'=cmd|\"\"x\"\",y\",a/b\n0.1,1.5\n");
        OutputFile file(m_scratch / "names.nc");
        writeNetcdf(run(dataset, {.quantities = {"=cmd|\"x\",y", "a/b"}, .over = "none"}), {}, file);
        file.commit();
        QCOMPARE(join(openFile(m_scratch / "names.nc").fieldNames(), " "), "_=cmd|\"x\",y a_b");
    }
};

HALOCLINE_SUITE(Readers)
#include "tst_readers.moc"
