#include "compute/core/files.h"
#include "compute/io/formats/open.h"
#include "tests/app/window_driver.h"
#include "tests/support/sample_writers.h"
#include "widgets/plot/curve_items.h"

using namespace halocline;
using namespace halocline::test;

class Window : public WindowSuite {
    Q_OBJECT

    Scratch m_scratch;
    std::string m_cube = m_scratch.write("cube.npy", npyBytes("<f8", "3, 3, 4", false, test::bytesOf(ramp(36))));

private slots:
    void profilesComparesAndExportsTheRealLes()
    {
        REQUIRE_SAMPLE(path, "ocean/oceananigans_les_checkpoint_halo1.jld2");
        WindowDriver driver;
        driver.open({path}, Analysis::Profile);
        QCOMPARE(driver.find<QSpinBox>("halo low x").value(), 1);
        driver.tickOnly({"T"});
        driver.type("formula", "w'T'");
        driver.click("run");

        const Curve& flux = driver.plot(1).panel().curves.at(0);
        VERIFY_NEAR(driver.plot(0).panel().curves.at(0).x.at(12), 19.894567498, 1e-10);
        VERIFY_NEAR(flux.x.at(12), 3.8668211381e-5, 1e-10);
        QCOMPARE(flux.y.at(12), -4.0);
        QCOMPARE(driver.plot(1).axisTitle(QwtAxis::YLeft).text(), "z (m)");
        QCOMPARE(driver.plot(1).axisTitle(QwtAxis::XBottom).text(), "w′T′ (10⁻⁵ m °C s⁻¹)");

        driver.click("compare");
        const auto& timings = driver.find<QTableWidget>("timings");
        if (HALOCLINE_CUDA) {
            QCOMPARE_GE(timings.rowCount(), 4);
            VERIFY_CONTAINS(timings.item(2, 7)->text().toStdString(), "× compute");
            QCOMPARE_LT(parseNumber(timings.item(2, 8)->text().toStdString()).value(), 1e-12);
        }

        for (const char* name : {"les.csv", "les.nc", "les.png", "les.svg", "les.pdf"})
            driver.window.exportTo((m_scratch / name).c_str());
        VERIFY_CONTAINS(readFile(m_scratch / "les.csv"), "\n-4,,3.866821138");
        VERIFY_NEAR(openFile(m_scratch / "les.nc").find("w'T'")->source->readDoubles({{12, 13}})[0], 3.8668211381e-5,
                    1e-10);
        QCOMPARE_GT(pixelsOf(QImage((m_scratch / "les.png").c_str()),
                             [](const QColor& colour) { return colour == curveColour(0); }),
                    500);
        VERIFY_CONTAINS(readFile(m_scratch / "les.svg"), ">z (m)</text>");
        QVERIFY(readFile(m_scratch / "les.pdf").starts_with("%PDF"));
    }

    void startsOnTheDemoWithAPanelForEachUnit()
    {
        WindowDriver driver;
        driver.open({});
        QCOMPARE(driver.window.page().view()->plots().size(), 3U);
        VERIFY_CONTAINS(driver.label("figureTitle"), "Synthetic");
        driver.tickOnly({"u", "v", "T"});
        driver.type("select time", "-1");
        driver.click("run");
        QCOMPARE(driver.window.page().view()->plots().size(), 2U);
        QCOMPARE(driver.plot(0).panel().curves.at(1).label.plain, "v");
    }

    void opensADroppedFileAndTakesHalosAndAxes()
    {
        WindowDriver driver;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(m_cube.c_str())});
        QDragEnterEvent enter({}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&driver.window, &enter);
        QApplication::sendEvent(&driver.window, &drop);
        driver.wait();
        driver.showTab(Analysis::Profile);
        driver.find<QSpinBox>("halo low x").setValue(3);
        driver.choose("use y", "keep");
        driver.choose("use z", "average");
        driver.click("run");
        QCOMPARE(csvOf(*driver.window.page().result()), "y,data\n0,15\n1,19\n2,23\n");
        VERIFY_CONTAINS(driver.label("gridReasons"), "x halo: set by the user");
    }

    void staysUsableAfterBadInput()
    {
        WindowDriver driver;
        driver.open({m_cube}, Analysis::Profile);
        driver.open({m_scratch.write("bad.nc", "<b>not data</b>")});
        VERIFY_CONTAINS(driver.label("message"), "bad.nc cannot be opened");
        driver.find<QSpinBox>("halo high z").setValue(3);
        driver.click("run");
        VERIFY_CONTAINS(driver.label("message"), "leaves nothing of axis z");
        driver.find<QSpinBox>("halo high z").setValue(2);
        driver.click("run");
        QCOMPARE(csvOf(*driver.window.page().result()), "z,data\n0,5.5\n");
        QVERIFY(driver.find<QLabel>("message").isHidden());
        driver.window.exportTo(m_cube.c_str());
        VERIFY_CONTAINS(driver.label("message"), "is an input");
    }

    void theNewestRequestWinsAndCancelShowsNothing()
    {
        WindowDriver driver;
        driver.open({m_cube}, Analysis::Profile);
        int results = 0;
        connect(&driver.window.session(), &Session::finished, [&] { ++results; });
        driver.find<QPushButton>("run").click();
        driver.find<QPushButton>("cancel").click();
        QVERIFY(!driver.window.session().isBusy());
        driver.find<QPushButton>("run").click();
        driver.find<QLineEdit>("select z").setText("2");
        driver.click("run");
        QCOMPARE(results, 1);
        QCOMPARE(csvOf(*driver.window.page().result()), "data\n29.5\n");
    }

    void comparesWithNoGpu()
    {
        WindowDriver driver(noGpus);
        driver.open({m_cube}, Analysis::Profile);
        driver.click("compare");
        QCOMPARE(driver.find<QTableWidget>("timings").rowCount(), 2);
        VERIFY_CONTAINS(driver.label("timingsSummary"), "no NVIDIA driver found");
    }

    void checksAndCompletesFormulasAsTheyAreTyped()
    {
        WindowDriver driver;
        driver.open({});
        auto& formula = driver.find<QLineEdit>("formula");
        QTest::keyClicks(&formula, "w' * * T");
        VERIFY_CONTAINS(driver.label("formulaStatus"), "Column 6");
        formula.setText("w'T'");
        QCOMPARE(driver.label("formulaStatus"),
                 "Sits at x centres, y centres, z faces. In m °C s⁻¹. Primes are about the mean over x, y.");
        formula.setText("2*");
        QTest::keyClicks(&formula, "sq");
        QAbstractItemView* popup = formula.parent()->findChild<QCompleter*>()->popup();
        QTest::keyClick(popup, Qt::Key_Down);
        QTest::keyClick(popup, Qt::Key_Return);
        QCOMPARE(formula.text(), "2*sqrt(");
    }
};

HALOCLINE_SUITE(Window)
#include "tst_window.moc"
