#include "compute/core/files.h"
#include "compute/io/formats/open.h"
#include "tests/support/hdf5_samples.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <zlib.h>

using namespace halocline;
using namespace halocline::test;

namespace {

/// A dataset of float64 with a creation list of the caller's.
void makeHdf5Array(hid_t file, hsize_t length, const std::function<void(hid_t creation)>& setUp)
{
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    const hid_t space = H5Screate_simple(1, &length, nullptr);
    setUp(creation);
    H5Dclose(H5Dcreate2(file, "a", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    H5Sclose(space);
    H5Pclose(creation);
}

/// A ZIP archive of one stored member, whose checksum is that of `content` before `damaged` replaced it.
std::string zipOf(const std::string& content, const std::string& damaged)
{
    const auto words = [](const std::vector<std::uint32_t>& values) { return test::bytesOf(values); };
    const auto halves = [](const std::vector<std::uint16_t>& values) { return test::bytesOf(values); };
    const auto size = static_cast<std::uint32_t>(content.size());
    const auto checksum = static_cast<std::uint32_t>(crc32(0, reinterpret_cast<const Bytef*>(content.data()), size));
    const std::string common = halves({20, 0, 0, 0, 33}) + words({checksum, size, size}) + halves({5, 0});
    const std::string member = "PK\3\4" + common + "a.npy" + damaged;
    const std::string entry = "PK\1\2" + halves({20}) + common + halves({0, 0, 0}) + words({0, 0}) + "a.npy";
    return member + entry + "PK\5\6" + halves({0, 0, 1, 1})
           + words({static_cast<std::uint32_t>(entry.size()), static_cast<std::uint32_t>(member.size())}) + halves({0});
}

/// A MATLAB level 5 file with one compressed column `a`.
std::string compressedMatOf(const std::vector<double>& values)
{
    const auto count = static_cast<std::uint32_t>(values.size());
    const std::string matrix = test::bytesOf(std::vector<std::uint32_t>{14, 48 + 8 * count, 6, 8, 6, 0, 5, 8, count, 1,
                                                                        0x10001, 'a', 9, 8 * count})
                               + test::bytesOf(values);
    std::string packed(compressBound(matrix.size()), '\0');
    uLongf length = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &length, reinterpret_cast<const Bytef*>(matrix.data()),
             matrix.size());
    packed.resize(length);
    return fmt::format("{:124}", "MATLAB 5.0 MAT-file") + std::string("\0\1IM", 4)
           + test::bytesOf(std::vector<std::uint32_t>{15, static_cast<std::uint32_t>(length)}) + packed;
}

} // namespace

/// Which stored numbers are values, which are gaps, and which files are refused.
class StoredValues : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    int m_files = 0;

    std::string netcdf(nc_type type, const Values& stored, const NetcdfSample::Attributes& attributes,
                       int mode = NC_NETCDF4)
    {
        return NetcdfSample{{{"x", std::ssize(stored)}}, {{"a", {"x"}, stored, attributes, type}}}.write(
            m_scratch / fmt::format("{}.nc", ++m_files), mode);
    }

    static Values valuesIn(const std::string& path) { return openFile(path).at("a").values(); }

private slots:
    void theDefaultFillOfAScaledFloatIsAGap()
    {
        VERIFY_CLOSE(valuesIn(netcdf(NC_FLOAT, {1, NC_FILL_FLOAT}, {{"scale_factor", 2.0}})), {2, gap}, 0);
        VERIFY_CLOSE(valuesIn(netcdf(NC_SHORT, {1, NC_FILL_SHORT}, {{"scale_factor", 2.0}})), {2, -65534}, 0);
    }

    void anOldNetcdf4FileIsKnownByItsFill()
    {
        const double fill = NC_FILL_DOUBLE;
        makeHdf5Array(Hdf5Sample(m_scratch / "old.nc").id(), 2,
                      [&](hid_t creation) { H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &fill); });
        VERIFY_CLOSE(valuesIn(m_scratch / "old.nc"), {gap, gap}, 0);
        QCOMPARE(openFile(m_scratch / "old.nc").format, "NetCDF-4");
    }

    void unsignedNumbersKeepTheirMarkersAndLimits()
    {
        const Values stored{100, -25536, -1, -3};
        VERIFY_CLOSE(valuesIn(netcdf(NC_SHORT, stored, {{"_Unsigned", "true"}, {"valid_max", -10.0}})),
                     {100, 40000, gap, gap}, 0);
        VERIFY_CLOSE(valuesIn(netcdf(NC_SHORT, stored, {{"_Unsigned", "true"}, {"missing_value", 65535.0}})),
                     {100, 40000, gap, 65533}, 0);
        VERIFY_CLOSE(valuesIn(netcdf(NC_UBYTE, {1, 255, 128}, {{"_Unsigned", "false"}, {"missing_value", -128.0}})),
                     {1, -1, gap}, 0);
    }

    void aValidRangeAppliesToStoredFloatsUnlessItIsInverted()
    {
        VERIFY_CLOSE(valuesIn(netcdf(NC_FLOAT, {1, 9}, {{"valid_max", 5.0}, {"scale_factor", 10.0}})), {10, gap}, 0);
        VERIFY_CLOSE(valuesIn(netcdf(NC_FLOAT, {1, 9}, {{"valid_min", 1e20}, {"valid_max", -1e20}})), {1, 9}, 0);
    }

    void aValidRangeThatRemovesMostOfAFieldWarns()
    {
        const Dataset kelvins = openFile(netcdf(NC_FLOAT, {20, 290, 291, 292}, {{"valid_max", 50.0}}));
        VERIFY_CONTAINS(join(run(kelvins, {}).warnings), "75% of the values of a");
        QVERIFY(run(kelvins, {.quantities = {"x"}}).warnings.empty());
        QVERIFY(run(openFile(netcdf(NC_FLOAT, {20, 21, 999}, {{"valid_max", 50.0}})), {}).warnings.empty());
    }

    void recordsThatWereNeverWrittenAreGaps()
    {
        const std::string path = m_scratch / "nofill.nc";
        int file = 0;
        std::array<int, 2> dimensions{};
        int variable = 0;
        nc_create(path.c_str(), NC_NETCDF4, &file);
        nc_set_fill(file, NC_NOFILL, nullptr);
        nc_def_dim(file, "time", NC_UNLIMITED, dimensions.data());
        nc_def_dim(file, "x", 2, &dimensions[1]);
        nc_def_var(file, "b", NC_DOUBLE, 1, &dimensions[1], &variable);
        nc_def_var(file, "a", NC_SHORT, 2, dimensions.data(), &variable);
        const std::array<std::size_t, 2> record{1, 2};
        nc_def_var_chunking(file, variable, NC_CHUNKED, record.data());
        for (const std::size_t time : {0, 2})
            nc_put_vara_double(file, variable, std::array<std::size_t, 2>{time, 0}.data(), record.data(),
                               Values{1, 2}.data());
        QCOMPARE(nc_close(file), NC_NOERR);
        VERIFY_CLOSE(valuesIn(path), {1, 2, gap, gap, 1, 2}, 0);
        VERIFY_CLOSE(openFile(path).at("a").source->readDoubles({{1, 3}, {1, 2}}), {gap, 2}, 0);
        VERIFY_CLOSE(openFile(path).at("b").values(), {gap, gap}, 0);
    }

    void aNullFillOfZarrIsZeroAndNoGap()
    {
        m_scratch.write("z/a/.zarray", R"({"shape":[2],"chunks":[1],"dtype":"<f8","order":"C","fill_value":null})");
        m_scratch.write("z/a/.zattrs", R"({"_ARRAY_DIMENSIONS":["x"],"scale_factor":2})");
        m_scratch.write("z/.zgroup", "{}");
        m_scratch.write("z/a/1", test::bytesOf(Values{3}));
        VERIFY_CLOSE(valuesIn(m_scratch / "z"), {0, 6}, 0);
    }

    void shortExternalStorageIsRefused()
    {
        const std::string raw = m_scratch.write("raw.bin", test::bytesOf(Values{1, 2}));
        makeHdf5Array(Hdf5Sample(m_scratch / "external.h5").id(), 2,
                      [&](hid_t creation) { H5Pset_external(creation, raw.c_str(), 0, H5F_UNLIMITED); });
        QCOMPARE(valuesIn(m_scratch / "external.h5"), (Values{1, 2}));
        std::filesystem::resize_file(raw, 8);
        VERIFY_ERROR(valuesIn(m_scratch / "external.h5"), "raw.bin, which is cut short");
    }

    void aShortVirtualSourceIsRefused()
    {
        const hsize_t length = 3;
        makeHdf5Array(Hdf5Sample(m_scratch / "virtual.h5").id(), length, [&](hid_t creation) {
            const hid_t space = H5Screate_simple(1, &length, nullptr);
            H5Pset_virtual(creation, space, "source.h5", "b", space);
            H5Sclose(space);
        });
        Hdf5Sample(m_scratch / "source.h5").put("b", {3}, {1, 2, 3});
        QCOMPARE(valuesIn(m_scratch / "virtual.h5"), (Values{1, 2, 3}));
        Hdf5Sample(m_scratch / "source.h5").put("b", {2}, {1, 2});
        VERIFY_ERROR(valuesIn(m_scratch / "virtual.h5"), "'b' of source.h5, which is missing or cut short");
    }

    void aBadChecksumIsRefused()
    {
        for (const Index count : {3, 3000}) {
            const std::string array = npyBytes("<f8", fmt::format("{},", count), false, test::bytesOf(ramp(count)));
            std::string damaged = array;
            damaged.back() ^= 1;
            QCOMPARE(valuesIn(m_scratch.write("a.npz", zipOf(array, array))), ramp(count));
            VERIFY_ERROR(run(openFile(m_scratch.write("a.npz", zipOf(array, damaged))), {.select = {"x=0"}}),
                         "fails its checksum");

            std::string mat = compressedMatOf(ramp(count));
            QCOMPARE(valuesIn(m_scratch.write("a.mat", mat)), ramp(count));
            mat.back() ^= 1;
            VERIFY_CONTAINS(errorOf([&] { valuesIn(m_scratch.write("a.mat", mat)); }),
                            count > 3 ? "fails its checksum" : "a.mat");
        }
    }

    void aClassicFileThatIsCutDuringTheRunIsRefused()
    {
        const std::string path = netcdf(NC_DOUBLE, ramp(100), {}, 0);
        const Dataset opened = openFile(path);
        std::filesystem::resize_file(path, std::filesystem::file_size(path) - 80);
        VERIFY_ERROR(run(opened, {}), "cut short since it was opened");
    }

    void aMissingCoordinateIsNeverNearestAndHasNoSpectrum()
    {
        const NetcdfSample sample{{{"z", 4}}, {{"z", {"z"}, {HUGE_VAL, 1, 2, 3}}, {"a", {"z"}, {10, 20, 30, 40}}}};
        const Dataset dataset = openFile(sample.write(m_scratch / "killed.nc"));
        const Result mean = run(dataset, {.over = "z"});
        QCOMPARE(mean.at("a").values(), Values{25});
        VERIFY_CONTAINS(join(mean.warnings), "coordinates of z are missing or infinite");
        QCOMPARE(run(dataset, {.select = {"z=@2.2"}}).at("a").values(), Values{30});
        QCOMPARE(run(dataset, {.select = {"z=@1:@2"}}).at("a").values(), (Values{20, 30}));
        VERIFY_ERROR(run(dataset, {.analysis = Analysis::Spectrum, .along = "z"}), "lacks a coordinate at index 0");
    }
};

HALOCLINE_SUITE(StoredValues)
#include "tst_stored_values.moc"
