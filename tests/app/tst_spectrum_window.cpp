#include "compute/core/files.h"
#include "compute/demo/demo.h"
#include "tests/app/window_driver.h"

#include <numeric>

using namespace halocline;
using namespace halocline::test;

class SpectrumWindow : public WindowSuite {
    Q_OBJECT

private slots:
    void picksFftAxesAndPlotsTheSpectrum()
    {
        REQUIRE_SAMPLE(path, "ocean/oceananigans_les_checkpoint_halo1.jld2");
        WindowDriver driver;
        driver.open({path});
        driver.showTab(Analysis::Spectrum);
        driver.tickOnly({"w"});
        QCOMPARE(driver.window.request().along.text(), "x");
        driver.choose("use x", "average");
        driver.click("run");
        VERIFY_CONTAINS(driver.label("message"), "FFT");
        driver.choose("use x", "FFT");
        driver.choose("use y", "FFT");
        driver.click("radial");
        driver.click("run");
        driver.type("at", "z=-4,-8");
        const Curve curve = driver.plot(0).panel().curves.at(0);
        QCOMPARE(curve.label.plain, "z = -4 m");
        QVERIFY(driver.plot(0).panel().x.log && driver.plot(0).panel().y.log);
        // The incomplete rings follow both curves, and start from the last complete one.
        const std::vector<double> outer = driver.plot(0).panel().curves.at(2).y;
        VERIFY_NEAR((std::reduce(curve.y.begin(), curve.y.end()) + std::reduce(outer.begin() + 1, outer.end())) / 16,
                    7.1548691313e-5, 1e-10);
        VERIFY_CONTAINS(driver.label("notes"), "Parseval ratio of w: 1.0000000");
        VERIFY_CONTAINS(driver.plot(0).readout({0.25, 1e-4}).toStdString(), "wavelength = 4 m");

        driver.click("premultiplied");
        QCOMPARE(driver.plot(0).panel().curves.at(0).y.at(3), curve.y[3] * 0.25);
        driver.click("compare");
        if (HALOCLINE_CUDA)
            QCOMPARE_LT(parseNumber(driver.find<QTableWidget>("timings").item(2, 8)->text().toStdString()).value(),
                        1e-12);
        const Scratch scratch;
        for (const char* name : {"w.csv", "w.nc", "w.pdf", "w.png", "w.svg"})
            driver.window.exportTo((scratch / name).c_str());
        QCOMPARE(scratch.files().size(), 5U);
        QVERIFY(readFile(scratch / "w.csv").starts_with("z,k,w\n"));
    }

    void dotsTheIncompleteRings()
    {
        const Result result = run(makeDemo(), {.analysis = Analysis::Spectrum,
                                               .quantities = {"w"},
                                               .select = {"time=0,z=20"},
                                               .along = "x,y",
                                               .radial = true});
        const std::vector<Curve> curves = figureOf(result, {}).panels[0].curves;
        // Points lie 2 m apart.
        QCOMPARE(curves.at(0).x.back(), 0.25);
        QCOMPARE(curves.at(1).x.front(), 0.25);
        QVERIFY(curves.at(1).style == Curve::Style::Faint);
    }

    void movesTheSlopeGuideAndDrawsMaps()
    {
        WindowDriver driver;
        driver.open({});
        driver.showTab(Analysis::Spectrum);
        driver.tickOnly({"u"});
        driver.choose("use x", "FFT");
        driver.click("run");
        driver.choose("slope", "-5/3");
        QTest::qWait(50);
        const SlopeGuide before = driver.plot(0).panel().guide.value();
        QCOMPARE(before.slope, -5.0 / 3);
        QTest::mouseClick(driver.plot(0).canvas(), Qt::LeftButton, {}, {20, 20});
        QCOMPARE_LT(driver.window.page().view()->figure().panels[0].guide->x, before.x);

        driver.choose("view", "map");
        QCOMPARE(driver.plot(0).panel().map.value().values.size(), 32U * 64);
        driver.choose("use y", "FFT");
        driver.click("run");
        const HeatMap plane = driver.plot(0).panel().map.value();
        QCOMPARE(plane.xEdges.front(), -plane.xEdges.back());
        QCOMPARE(plane.values.at((64 + 3) * 129 + 64 + 5), plane.values.at((64 - 3) * 129 + 64 - 5));
    }
};

HALOCLINE_SUITE(SpectrumWindow)
#include "tst_spectrum_window.moc"
