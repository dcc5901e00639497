#include "tests/app/program.h"
#include "tests/app/window_driver.h"
#include "tests/support/sample_writers.h"
#include "widgets/figure/colour_scale.h"
#include "widgets/plot/heat_map_item.h"

using namespace halocline;
using namespace halocline::test;

namespace {

bool isRed(const QColor& colour)
{
    return colour.red() > colour.blue() + 40 && colour.green() < colour.blue() + 45;
}

bool isBlue(const QColor& colour)
{
    return colour.blue() > colour.red() + 40;
}

} // namespace

#define REQUIRE_OPENGL(driver)                                                                                         \
    if (!hasDisplay())                                                                                                 \
        SKIP_WITHOUT("opengl", "The 3D view needs a display, such as Xvfb");                                           \
    QVERIFY(QTest::qWaitFor([&] { return (driver).window.page().scenePane()->isReady(); }, 30000));                    \
    (driver).wait()

class FieldWindow : public WindowSuite {
    Q_OBJECT
    Scratch m_scratch;
    std::string m_file = write();

    /// T is 100·k + 10·j + i on stretched levels, with one column of land.
    std::string write()
    {
        std::vector<double> values;
        forEachIndex({4, 6, 8}, [&](const Shape& at) {
            values.push_back(at[1] == 1 && at[2] == 6 ? gap : static_cast<double>(offsetOf(at, {100, 10, 1})));
        });
        return NetcdfSample{{{"z", 4}, {"y", 6}, {"x", 8}},
                            {{"z", {"z"}, {-20, -8, -3, -1}},
                             {"y", {"y"}, ramp(6)},
                             {"x", {"x"}, ramp(8)},
                             {"T", {"z", "y", "x"}, values}}}
            .write(m_scratch / "cube.nc");
    }

    void show(WindowDriver& driver)
    {
        driver.open({m_file});
        driver.showTab(Analysis::Field);
    }

    QImage exportedScene(WindowDriver& driver)
    {
        std::filesystem::remove(m_scratch / "3d.png");
        WindowDriver::answerDialog(m_scratch / "3d.png");
        driver.trigger("Export 3D View…");
        const QImage image((m_scratch / "3d.png").c_str());
        // Without its colour bar.
        return image.copy(0, 0, image.width() * 7 / 8, image.height());
    }

private slots:
    void aClickMovesTheSlicesAndShowsTheColumn()
    {
        WindowDriver driver;
        show(driver);
        QCOMPARE(driver.plot(1).panel().map->yEdges, (Values{-26, -14, -5.5, -2, 0}));
        QCOMPARE(driver.plot(0).readout({2, 5}), "x = 2\ny = 5\nT = 252");
        QCOMPARE(driver.colourAt(0, 6, 1), QColor(landColour));
        driver.clickAt(0, 1, 4);
        QCOMPARE(driver.plot(3).panel().curves.at(0).x, (Values{41, 141, 241, 341}));
        driver.clickAt(1, 7, -12);
        QCOMPARE(driver.plot(0).panel().title + ", " + driver.plot(2).panel().title, "z = −8, x = 7");
        // Now through the land, in a panel whose size has not changed.
        driver.clickAt(0, 6, 4);
        QCOMPARE(driver.colourAt(2, 1, -20), QColor(landColour));
    }

    void theRimFollowsTheHalo()
    {
        WindowDriver driver;
        show(driver);
        const QColor bare = driver.colourAt(0, 1, 2);
        QTest::keyClick(&driver.find<QSpinBox>("halo low x"), Qt::Key_Up);
        QTest::keyClick(&driver.find<QSpinBox>("halo low x"), Qt::Key_Up);
        driver.wait();
        QCOMPARE(driver.plot(0).panel().interior->left, 1.5);
        QCOMPARE(driver.plot(0).readout({1, 2}), "x = 1\ny = 2\nT = 221");
        QCOMPARE_GT(driver.colourAt(0, 1, 2).red(), bare.red() + 40);
    }

    void aDraggedBoxBecomesTheSelectionAndALevelMovesTheSlice()
    {
        WindowDriver driver;
        show(driver);
        QWidget* canvas = driver.plot(0).canvas();
        QTest::mousePress(canvas, Qt::LeftButton, {}, driver.pixel(0, 1, 2));
        QTest::mouseRelease(canvas, Qt::LeftButton, {}, driver.pixel(0, 3, 5));
        driver.wait();
        QCOMPARE(driver.window.request().select, (Repeated<AxisChoices>{"x=1:4", "y=2:6"}));
        QCOMPARE(driver.plot(0).panel().selection->right, 3.5);

        driver.showTab(Analysis::Profile);
        driver.click("run");
        QCOMPARE(driver.plot(0).panel().curves.at(0).x, (Values{37, 137, 237, 337}));
        driver.clickAt(0, 200, -18);
        driver.showTab(Analysis::Field);
        QCOMPARE(driver.plot(0).panel().title, "z = −20");
    }

    void coloursDivergeForSignedFieldsAndTakeTypedLimits()
    {
        WindowDriver driver;
        show(driver);
        driver.type("formula", "T'");
        driver.wait();
        const ColourScale signedScale = colourScaleOf(*driver.plot(0).panel().map);
        QCOMPARE(signedScale.low, -signedScale.high);
        QVERIFY(isBlue(driver.colourAt(0, 0, 0)) && isRed(driver.colourAt(0, 7, 5)));

        driver.pick("T");
        driver.choose("limits-from", "whole");
        driver.editFigure(1);
        driver.type("limits high", "20000");
        driver.type("limits low", "2");
        driver.click("log");
        VERIFY_NEAR(colourScaleOf(*driver.plot(0).panel().map).fraction(200), 0.5, 1e-15);
        QCOMPARE_LE(std::abs(driver.colourAt(0, 0, 0).green() - 0x91), 1);
        driver.type("limits low", "-1");
        VERIFY_CONTAINS(driver.label("warnings"), "both positive on a log scale");
    }

    /// Its cells are laid out on another thread, anew for each projection and size.
    void aLargeMapArrivesWhereItBelongs()
    {
        Values longitudes = ramp(600);
        Values latitudes = ramp(300);
        Values signs;
        std::ranges::for_each(longitudes, [](double& degrees) { degrees *= 0.6; });
        for (double& latitude : latitudes) {
            latitude = (latitude - 149.5) * 0.6;
            signs.insert(signs.end(), longitudes.size(), std::copysign(1.0, latitude));
        }
        WindowDriver driver;
        driver.open({NetcdfSample{{{"lat", 300}, {"lon", 600}},
                                  {{"lat", {"lat"}, latitudes, {{"units", "degrees_north"}}},
                                   {"lon", {"lon"}, longitudes, {{"units", "degrees_east"}}},
                                   {"T", {"lat", "lon"}, signs}}}
                         .write(m_scratch / "globe.nc")});
        driver.choose("colours", "blue-red");
        driver.choose("projection", "lonlat");
        driver.wait();
        QVERIFY(isRed(driver.colourAt(0, 220, 10)) && isBlue(driver.colourAt(0, 220, -40)));
        driver.window.resize(driver.window.size() - QSize(150, 100));
        driver.wait();
        QVERIFY(isRed(driver.colourAt(0, 220, 4)) && isBlue(driver.colourAt(0, 220, -4)));
        driver.choose("projection", "south-polar");
        driver.wait();
        QVERIFY(isBlue(driver.colourAt(0, 400, 300)));
    }

    void outliersDoNotTakeTheColours()
    {
        Values values = ramp(1001);
        values.back() = 1e30;
        QCOMPARE(robustLimits(values, false), std::pair(5.0, 995.0));
    }

    void drawsSlicesVolumesAndIsosurfacesIn3d()
    {
        WindowDriver driver;
        show(driver);
        driver.type("formula", "x - 3.5 + 0*T");
        driver.click("large3d");
        REQUIRE_OPENGL(driver);
        driver.type("exaggeration", "0.25");
        QCOMPARE(driver.window.page().scenePane()->scene()->axes[2].stretch, 0.25);
        for (const char* mode : {"slices", "volume", "isosurface"}) {
            driver.choose("3d", mode);
            const QImage image = exportedScene(driver);
            QVERIFY2(pixelsOf(image, isRed) > 3000 && pixelsOf(image, isBlue) > 3000, mode);
        }
        driver.type("isovalue", "2");
        const QImage image = exportedScene(driver);
        QVERIFY(pixelsOf(image, isRed) > 3000 && pixelsOf(image, isBlue) == 0);
        VERIFY_CONTAINS(image.text("halocline_recipe").toStdString(), "x - 3.5");
    }

    void showsAThresholdedFMapIn3d()
    {
        std::vector<double> values;
        forEachIndex({6, 8, 8, 8}, [&](const Shape& at) {
            const bool effect
                = at[0] > 2 && std::ranges::all_of(at.begin() + 1, at.end(), [](Index i) { return i > 2 && i < 6; });
            values.push_back(static_cast<double>(at[0] % 3 + (effect ? 5 + at[3] : 0)));
        });
        WindowDriver driver;
        driver.open({m_scratch.write("samples.npy", npyBytes("<f8", "6, 8, 8, 8", false, test::bytesOf(values)))});
        driver.showTab(Analysis::Fmap);
        driver.type("groups", m_scratch.write("groups.csv", "a\na\na\nb\nb\nb\n").c_str());
        driver.click("run");
        driver.choose("threshold", "F>5");
        driver.click("large3d");
        REQUIRE_OPENGL(driver);
        QTRY_VERIFY(driver.window.page().scenePane()->scene()->levels);
        const std::vector<float>& levels = *driver.window.page().scenePane()->scene()->levels;
        QCOMPARE(std::ranges::count_if(levels, [](float level) { return !std::isnan(level); }), 27);
        driver.choose("3d", "isosurface");
        QCOMPARE_GT(pixelsOf(exportedScene(driver), [](const QColor& colour) { return colour.hsvSaturation() > 100; }),
                    3000);
    }

    void withoutOpenGlOnlyThe3dPaneIsMissing()
    {
        if (hasDisplay()) {
            const Outcome alone = shell("app_tests field_window withoutOpenGlOnlyThe3dPaneIsMissing", m_scratch);
            QVERIFY2(alone.status == 0, alone.out.c_str());
            return;
        }
        WindowDriver driver;
        show(driver);
        QVERIFY(QTest::qWaitFor([&] { return driver.window.page().scenePane()->isReady(); }, 30000));
        QCOMPARE(driver.label("sceneStatus"), "There is no 3D view: this display offers no OpenGL.");
        driver.clickAt(0, 1, 4);
        QCOMPARE(driver.plot(3).panel().curves.at(0).x.at(0), 41);
    }
};

HALOCLINE_SUITE(FieldWindow)
#include "tst_field_window.moc"
