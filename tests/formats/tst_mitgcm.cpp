#include "compute/io/formats/open.h"
#include "compute/request/open_inputs.h"
#include "tests/support/sample_writers.h"
#include "tests/support/suite.h"

#include <QtEndian>

using namespace halocline;
using namespace halocline::test;

class Mitgcm : public QObject {
    Q_OBJECT
    std::optional<Scratch> m_scratch;

    /// `limits` is the dimList. Returns the path of the .data file.
    std::string put(const std::string& name, const std::string& limits, std::vector<float> values,
                    const std::string& more = "nrecords = [ 1 ];")
    {
        m_scratch->write(name + ".meta",
                         fmt::format(" nDims = [ {} ];\n dimList = [\n {}\n ];\n dataprec = [ 'float32' ];\n {}",
                                     split(limits, ",").size() / 3, limits, more));
        qToBigEndian<float>(values.data(), std::ssize(values), values.data());
        return m_scratch->write(name + ".data", test::bytesOf(values));
    }

    /// Two by one by two cells, of widths 1 and 3 and thicknesses 10 and 30. One is land, and one half open.
    void putGrid()
    {
        for (const auto& [name, values] : std::map<std::string, std::vector<float>>{
                 {"XC", {0.5, 2.5}}, {"XG", {0, 1}}, {"YC", {1, 1}}, {"YG", {0, 0}}, {"RAC", {2, 6}}})
            put(name, "2,1,2, 1,1,1", values);
        put("RC", "1,1,1, 1,1,1, 2,1,2", {-5, -25});
        put("RF", "1,1,1, 1,1,1, 3,1,3", {0, -10, -40});
        put("hFacC", "2,1,2, 1,1,1, 2,1,2", {1, 0.5, 0, 1});
    }

private slots:
    void init() { m_scratch.emplace(); }

    void matchesTheCheckValue_data() { addDeviceRows(); }
    void matchesTheCheckValue()
    {
        REQUIRE_SAMPLE(folder, "ocean/mitgcm_internal_wave");
        for (const std::string& path : {folder, folder + "/T.0000000100.meta", folder + "/T.0000000100.data"}) {
            Request request{.quantities = {"T"}, .select = {"time=@100,z=15"}};
            VERIFY_NEAR(run(openFile(path), request, currentDevice()).variables[0].values()[0], 0.0099036767, 1e-8);
            request.weights = "none";
            VERIFY_NEAR(run(openFile(path), request, currentDevice()).variables[0].values()[0], 0.0050368, 2e-5);
        }
        VERIFY_CONTAINS(join(openFile(folder).warnings), "Only some levels of UVEL, VVEL");
    }

    void joinsTilesAndIterationsAndWeighsPartialCells()
    {
        putGrid();
        Names files;
        for (const int iteration : {100, 20}) {
            const auto shift = static_cast<float>(iteration);
            files.push_back(put(fmt::format("T.{:010}.001.001", iteration), "2,1,1, 1,1,1, 2,1,2", {shift + 1, 999}));
            files.push_back(
                put(fmt::format("T.{:010}.002.001", iteration), "2,2,2, 1,1,1, 2,1,2", {shift + 6, shift + 8}));
        }
        const Dataset dataset = openFiles({.files = files});
        QCOMPARE(csvOf(run(dataset, {.quantities = {"T"}})),
                 "time,z,T\n20,-5,24\n20,-25,28\n100,-5,104\n100,-25,108\n");
        VERIFY_NEAR(run(dataset, {.quantities = {"T"}, .select = {"time=0"}, .over = "x,y,z"}).variables[0].values()[0],
                    (50 * 24 + 180 * 28) / 230.0, 1e-15);
        QCOMPARE(join(dataset.warnings), "");

        std::filesystem::remove(*m_scratch / "T.0000000020.001.001.meta");
        VERIFY_CONTAINS(join(openFile(*m_scratch / "").warnings), "Tiles are missing from T.0000000020");
    }

    void splitsRecordsAmongFields()
    {
        putGrid();
        m_scratch->write("available_diagnostics.log",
                         "  7 |ADVr_TH |  2 |       |WM      LR|degC.m^3/s      |Vertical flux\n");
        put("pickup.ckptA", "2,1,2, 1,1,1", {1, 1, 2, 2, 3, 7},
            "nrecords = [ 3 ]; nFlds = [ 2 ]; fldList = { 'Theta   ' 'EtaN    ' };");
        put("flux.0000000005", "2,1,2, 1,1,1, 2,1,2", {-999, 4, 5, 6},
            "nrecords = [ 1 ]; missingValue = [ -9.99E+02 ]; fldList = { 'ADVr_TH ' };");
        const Dataset dataset = openFile(*m_scratch / "");
        QCOMPARE(csvOf(run(dataset, {.quantities = {"Theta"}})), "z,Theta\n-5,1\n-25,2\n");
        QCOMPARE(run(dataset, {.quantities = {"EtaN"}}).variables[0].values(), Values{6});
        QCOMPARE(csvOf(run(dataset, {.quantities = {"ADVr_TH"}})), "time,z,ADVr_TH\n5,0,4\n5,-10,6\n");
    }

    void masksARunOfOneLevel()
    {
        put("hFacC", "3,1,3, 1,1,1", {1, 0, 0.5});
        QCOMPARE(run(openFile(put("T.0000000001", "3,1,3, 1,1,1", {20, 0, 26})), {}).variables[0].values(), Values{22});
    }

    void warnsOfADiagnosticOnOneUnknownLevel()
    {
        putGrid();
        const Dataset dataset
            = openFile(put("deep.0000000001", "2,1,2, 1,1,1", {0, 20}, "nrecords = [ 1 ]; fldList = { 'THETA' };"));
        VERIFY_CONTAINS(join(dataset.warnings), "Only some levels of THETA");
    }

    void refusesFoldersWithDifferentGrids()
    {
        put("a/hFacC", "2,1,2, 1,1,1", {1, 0});
        put("b/hFacC", "2,1,2, 1,1,1", {1, 1});
        const Names files{put("a/T.0000000001", "2,1,2, 1,1,1", {1, 0}), put("b/T.0000000002", "2,1,2, 1,1,1", {1, 2})};
        VERIFY_ERROR(run(openFiles({.files = files}), {}), "'hFacC' differs between");
    }

    void refusesCutFilesAndImpossibleHeaders()
    {
        VERIFY_ERROR(openFile(put("a", "2,1,2, 2,1,2", {1, 2, 3})), "a: It is cut short");
        VERIFY_ERROR(openFile(put("a", "2,1,3, 1,1,1", {1, 2, 3})), "outside its domain");
        VERIFY_ERROR(openFile(put("a", "99999999999,1,1", {1})), "must hold counts");
        VERIFY_ERROR(openFile(put("a", "1,1,1, 1,1,1", {1, 2, 3}, "nrecords = [ 3 ]; fldList = { 'A' 'B' };")),
                     "cannot be shared");
        VERIFY_ERROR(openFile(m_scratch->write("b.data", "1234")), ".meta file is missing");
    }
};

HALOCLINE_SUITE(Mitgcm)
#include "tst_mitgcm.moc"
