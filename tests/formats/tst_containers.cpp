#include "compute/core/files.h"
#include "compute/io/formats/hdf5_objects.h"
#include "compute/io/formats/open.h"
#include "compute/request/open_inputs.h"
#include "tests/support/hdf5_samples.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <hdf5_hl.h>
#include <zip.h>

using namespace halocline;
using namespace halocline::test;

namespace {

std::string writeZip(const std::string& path, const std::map<std::string, std::string>& members, int method)
{
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : members)
        zip_set_file_compression(
            archive, zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0),
            method, 0);
    zip_close(archive);
    return path;
}

std::string writeDeflatedHdf5(const std::string& path)
{
    Hdf5Sample(path).put("T", {9, 10, 11}, ramp(990), {4, 3, 5});
    return path;
}

} // namespace

/// NumPy archives, raw binary, and HDF5 as Dedalus writes it.
class Containers : public QObject {
    Q_OBJECT
    Scratch m_scratch;
    std::map<std::string, std::string> m_members{
        {"T.npy", npyBytes("<f8", "2, 30, 40", false, test::bytesOf(ramp(2400)))},
        {"w.npy", npyBytes("<f8", "2, 30, 40", true, test::bytesOf(ramp(2400)))},
        {"z.npy", npyBytes("<f8", "2,", false, test::bytesOf(std::vector{-7.0, -2.0}))},
        {"note.npy", npyBytes("<U1", "", false, "a   ")}};

private slots:
    void readsNpz()
    {
        for (const int method : {ZIP_CM_STORE, ZIP_CM_DEFLATE}) {
            const Dataset dataset = openFile(writeZip(m_scratch / "a.npz", m_members, method));
            QCOMPARE(csvOf(run(dataset, {.quantities = {"T", "w"}, .memory = "16K"})),
                     "z,T,w\n-7,599.5,1199\n-2,1799.5,1200\n");
            VERIFY_CONTAINS(join(dataset.notes), "note.npy");
        }
    }

    void takesTheOrderOfAxesFromTheLengthsOfTheirVectors()
    {
        const auto vector
            = [](Index size) { return npyBytes("<f8", fmt::format("{},", size), false, test::bytesOf(ramp(size))); };
        const std::string path = writeZip(m_scratch / "xyz.npz",
                                          {{"T.npy", npyBytes("<f8", "3, 3, 2", false, test::bytesOf(ramp(18)))},
                                           {"x.npy", vector(3)},
                                           {"y.npy", vector(3)},
                                           {"z.npy", vector(2)}},
                                          ZIP_CM_STORE);
        QCOMPARE(csvOf(run(openFile(path), {})), "z,T\n0,8\n1,9\n");
    }

    void readsRawBinary()
    {
        const std::string values("\0\1\0\2\0\3\0\4\0\5\0\6", 12);
        Request request{.files = {m_scratch.write("a.bin", values)}, .over = "x", .rawShape = "2,3", .rawType = ">i2"};
        const auto means = [&] { return run(openFiles(request), request).variables[0].values(); };
        QCOMPARE(means(), (Values{2, 5}));
        request.rawOrder = "F";
        QCOMPARE(means(), (Values{1.5, 3.5, 5.5}));
        m_scratch.write("a.bin", "...." + values + "....");
        VERIFY_ERROR(means(),
                     "has 20 bytes after an offset of 0, and 2,3 of int16 need 12. If it is one Fortran record");
        request.rawOffset = "4";
        QCOMPARE(means(), (Values{1.5, 3.5, 5.5}));
        request.rawType = {};
        VERIFY_ERROR(means(), "usage: Raw binary needs --type");
    }

    void takesAxesFromTheScalesOfDedalus()
    {
        for (const Names& scales :
             {Names{"scales/x_hash_1f", "scales/z_hash_2e"}, Names{"scales/x/1.0", "scales/z/1.0"}}) {
            {
                const Hdf5Sample file(m_scratch / "snapshots_s1.h5");
                file.put("tasks/u", {1, 2, 2, 3}, ramp(12));
                file.put("scales/sim_time", {1}, {0.5});
                file.put(scales[0], {2}, {0, 2});
                file.put(scales[1], {3}, {0.1, 0.5, 0.9});
                file.attach("tasks/u", 0, "t", "scales/sim_time");
                file.attach("tasks/u", 2, "x", scales[0]);
                file.attach("tasks/u", 3, "z", scales[1]);
            }
            QCOMPARE(
                csvOf(run(openFile(m_scratch / "snapshots_s1.h5"), {.quantities = {"u"}, .select = {"component=1"}})),
                "time,z,u\n0.5,0.1,7.5\n0.5,0.5,8.5\n0.5,0.9,9.5\n");
        }
    }

    void refusesAVirtualDatasetWhosePartIsGone()
    {
        {
            Hdf5Sample(m_scratch / "p0.h5").put("T", {3}, {1, 2, 6});
            const Hdf5Sample file(m_scratch / "merged.h5");
            const Hdf5Id space(H5Screate_simple(1, std::array<hsize_t, 1>{3}.data(), nullptr));
            const Hdf5Id creation(H5Pcreate(H5P_DATASET_CREATE));
            checkHdf5(H5Pset_virtual(creation, space, "p0.h5", "T", space));
            const Hdf5Id dataset(
                H5Dcreate2(file.id(), "T", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, creation, H5P_DEFAULT));
        }
        QCOMPARE(run(openFile(m_scratch / "merged.h5"), {}).variables[0].values(), Values{3});
        std::filesystem::remove(m_scratch / "p0.h5");
        VERIFY_ERROR(openFile(m_scratch / "merged.h5"), "p0.h5, which is missing");
    }

    void findsContiguousDataAfterAUserBlock()
    {
        Hdf5Sample(m_scratch / "block.h5", "A banner").put("T", {2, 3, 4}, ramp(24));
        QCOMPARE(run(openFile(m_scratch / "block.h5"), {}).variables[0].values(), (Values{5.5, 17.5}));
    }

    void inflatesChunksThatAHaloCuts()
    {
        const Dataset stored = openFile(writeDeflatedHdf5(m_scratch / "deflated.h5"));
        const Dataset plain{.variables = {arrayOf("T", {9, 10, 11}, ramp(990))}};
        for (const char* memory : {"2K", "16K", "1M"}) {
            const Request request{.quantities = {"T*ddz(T)"}, .halo = "x=1,y=2,z=1:0", .over = "y", .memory = memory};
            VERIFY_CLOSE(run(stored, request).variables[0].values(), run(plain, request).variables[0].values(), 1e-14);
        }
    }

    /// The threads that inflate them need the lock that opening takes.
    void opensAFileWhoseCoordinateHasManyDeflatedChunks()
    {
        {
            const Hdf5Sample file(m_scratch / "long.h5");
            file.put("z", {4000}, ramp(4000), {4});
            file.put("T", {4000}, ramp(4000));
            file.attach("T", 0, "z", "z");
        }
        QCOMPARE(openFile(m_scratch / "long.h5").find("T")->dims[0].nodes, ramp(4000));
    }

    void neverReadsACutFile()
    {
        const NetcdfSample sample{{{"time", 2}, {"x", 500}}, {{"T", {"time", "x"}, ramp(1000)}}};
        for (const std::string& path :
             {writeZip(m_scratch / "cut.npz", m_members, ZIP_CM_STORE), writeDeflatedHdf5(m_scratch / "cut.h5"),
              Jld2Sample().write(m_scratch / "cut.jld2"), sample.write(m_scratch / "cut4.nc"),
              sample.write(m_scratch / "cut3.nc", 0), m_scratch.write("cut.npy", m_members["T.npy"])}) {
            const std::string whole = readFile(path);
            for (std::size_t part = 0; part <= 16; ++part) {
                writeFile(path, whole.substr(0, part * (whole.size() - 1) / 16));
                VERIFY_ERROR(openFile(path), path + " cannot be opened");
            }
        }
    }
};

HALOCLINE_SUITE(Containers)
#include "tst_containers.moc"
