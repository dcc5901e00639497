#include "compute/core/files.h"
#include "tests/app/window_driver.h"
#include "tests/stand_in/stand_in.h"
#include "tests/support/sample_writers.h"

#include <nlohmann/json.hpp>

using namespace halocline;
using namespace halocline::test;

class GpuWindow : public WindowSuite {
    Q_OBJECT

    Scratch m_scratch;
    std::string m_cube = m_scratch.write("cube.npy", npyBytes("<f8", "3, 3, 4", false, test::bytesOf(ramp(36))));

    /// As NumPy computed it from the file.
    static std::vector<double> answer(const std::string& file, const std::string& quantity)
    {
        for (const auto& entry :
             nlohmann::json::parse(readFile(HALOCLINE_SOURCE_DIR "/tests/peers/ocean_answers.json")))
            if (entry["file"] == file && entry["quantity"] == quantity && entry["over"] == "x,y")
                return entry["values"];
        throw Error("There is no answer for {}.", quantity);
    }

private slots:
    void autoProfilesTheRealLesOnTheGpu()
    {
        const std::string file = "oceananigans_les_checkpoint_halo1.jld2";
        REQUIRE_SAMPLE(path, "ocean/" + file);
        WindowDriver driver;
        driver.open({path});
        driver.showTab(Analysis::Profile);
        QCOMPARE(driver.find<QComboBox>("device").currentText(), "auto");
        driver.tickOnly({"T"});
        driver.type("formula", "w'T'");
        driver.type("formula", "tke");
        driver.click("run");

        const Result& result = *driver.window.page().result();
        QVERIFY(result.report.device.starts_with("cuda:") && result.warnings.empty());
        for (const char* quantity : {"T", "w'T'", "tke"})
            VERIFY_CLOSE(result.at(quantity).values(), answer(file, quantity), 1e-10);

        driver.click("compare");
        const auto& timings = driver.find<QTableWidget>("timings");
        VERIFY_CONTAINS(timings.item(0, 0)->text().toStdString(), "CPU");
        VERIFY_CONTAINS(timings.item(2, 0)->text().toStdString(), testGpus()[0]->properties().name);
        QCOMPARE_LT(parseNumber(timings.item(2, 8)->text().toStdString()).value(), 1e-12);
    }

    void fieldsStayOnTheGpuBetweenChanges()
    {
        const auto gpu = std::make_shared<StandIn>();
        WindowDriver driver(standInGpus(gpu));
        driver.open({m_cube}, Analysis::Profile);
        driver.type("select z", "0");
        driver.click("run");
        const Index uploaded = gpu->uploadedBytes;
        QCOMPARE_GE(uploaded, 36 * 8);
        driver.type("select z", "2");
        driver.type("formula", "2*data");
        driver.wait();
        QCOMPARE(csvOf(*driver.window.page().result()), "data,2*data\n29.5,59\n");
        QCOMPARE(driver.window.page().result()->report.device, "cuda:0");
        QCOMPARE(gpu->uploadedBytes, uploaded);
    }

    void autoCarriesOnWithTheCpuAndSaysWhy()
    {
        WindowDriver driver(standInGpus(std::make_shared<StandIn>(StandIn{.lacksNvrtc = true})));
        driver.open({m_cube});
        driver.click("run");
        QCOMPARE(driver.window.page().result()->report.device, "cpu");
        VERIFY_CONTAINS(join(driver.window.page().result()->warnings), "NVRTC cannot be loaded");
    }

    void aNamedGpuThatFaultsIsReportedAndDropped()
    {
        WindowDriver driver(standInGpus(std::make_shared<StandIn>(StandIn{.failingKernel = ""})));
        driver.open({m_cube});
        driver.choose("device", "cuda:0");
        driver.click("run");
        VERIFY_CONTAINS(driver.label("message"), "illegal memory access");
        driver.choose("device", "auto");
        driver.click("run");
        QCOMPARE(driver.window.page().result()->report.device, "cpu");
    }
};

HALOCLINE_SUITE(GpuWindow)
#include "tst_gpu_window.moc"
