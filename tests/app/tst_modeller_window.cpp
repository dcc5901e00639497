#include "tests/app/window_driver.h"

using namespace halocline;
using namespace halocline::test;

class ModellerWindow : public WindowSuite {
    Q_OBJECT

private slots:
    void offersTrueHeightsFirstAndDrawsASection()
    {
        REQUIRE_SAMPLE(path, "ocean/roms_fjord_packed.nc");
        WindowDriver driver(noGpus);
        driver.open({path});
        driver.tickOnly({"temp"});
        driver.click("run");
        QCOMPARE(driver.plot(0).panel().y.name, "height");
        driver.type("path", "5.662,59.0268:5.6718,59.0397");
        driver.click("run");
        QCOMPARE(driver.plot(0).panel().x.name, "distance");
        QVERIFY(driver.plot(0).panel().map && driver.plot(0).panel().curves.at(0).style == Curve::Style::Ground);
    }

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

    void overlaysAndSubtractsRuns()
    {
        REQUIRE_SAMPLE(path, "ocean/oceananigans_thermal_bubble.nc");
        WindowDriver driver(noGpus);
        driver.open({path});
        driver.tickOnly({"T"});
        driver.type("select time", "-1");
        driver.type("run", ("again=" + path).c_str());
        driver.click("run");
        QCOMPARE(driver.plot(0).panel().curves.at(0).label, "oceananigans_thermal_bubble");
        QCOMPARE(driver.plot(0).panel().curves.at(1).label, "again");
        driver.type("minus", "again");
        driver.click("run");
        QCOMPARE(driver.plot(0).panel().curves.at(0).x, Values(16));
    }

    void anotherGridKeepsTheOtherChoices()
    {
        REQUIRE_SAMPLE(path, "ocean/nemo_gyre/GYRE_1y_00010101_00011230_grid_T.nc");
        WindowDriver driver(noGpus);
        driver.open({path});
        driver.tickOnly({"soce"});
        driver.type("grid", "none");
        driver.click("run");
        VERIFY_CONTAINS(driver.label("notes"), "land counts as water");
        QCOMPARE(driver.window.request().quantities, Names{"soce"});
    }
};

HALOCLINE_SUITE(ModellerWindow)
#include "tst_modeller_window.moc"
