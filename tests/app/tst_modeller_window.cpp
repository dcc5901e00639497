#include "tests/app/window_driver.h"

using namespace halocline;
using namespace halocline::test;

class ModellerWindow : public WindowSuite {
    Q_OBJECT

private slots:
    void findsModes()
    {
        WindowDriver driver(noGpus);
        driver.open({});
        driver.showTab(Analysis::Modes);
        driver.tickOnly({"sst"});
        driver.click("run");
        VERIFY_CONTAINS(driver.plot(0).panel().title, "Mode 1: ");
        QCOMPARE(driver.plot(4).panel().curves.at(0).y.size(), 30U);
    }

    void anotherGridKeepsTheOtherChoices()
    {
        REQUIRE_SAMPLE(path, "ocean/nemo_gyre/GYRE_1y_00010101_00011230_grid_T.nc");
        WindowDriver driver(noGpus);
        driver.open({path}, Analysis::Profile);
        driver.tickOnly({"soce"});
        driver.type("grid", "none");
        driver.click("run");
        VERIFY_CONTAINS(driver.label("warnings"), "land counts as water");
        QCOMPARE(driver.window.request().quantities, Names{"soce"});
    }
};

HALOCLINE_SUITE(ModellerWindow)
#include "tst_modeller_window.moc"
