#include "compute/core/files.h"
#include "tests/app/window_driver.h"
#include "tests/support/sample_writers.h"
#include "widgets/plot/figure_view.h"

using namespace halocline;
using namespace halocline::test;

class LiveWindow : public WindowSuite {
    Q_OBJECT
    Scratch m_scratch;
    std::string m_file = write("run.nc", 0);

    /// T is `offset` + 8·n + 4·k + i.
    std::string write(const std::string& name, double offset)
    {
        std::vector<double> values = ramp(24);
        std::ranges::transform(values, values.begin(), [&](double value) { return value + offset; });
        return NetcdfSample{{{"time", 3}, {"z", 2}, {"x", 4}},
                            {{"time", {"time"}, {0, 10, 20}, {{"units", "days since 2020-01-01"}}},
                             {"z", {"z"}, {-3, -1}},
                             {"T", {"time", "z", "x"}, values, {{"units", "K"}}}}}
            .write(m_scratch / name);
    }

    void showProfile(WindowDriver& driver)
    {
        driver.open({m_file}, Analysis::Profile);
        driver.type("select time", "0");
        driver.click("run");
    }

    static Values curve(const WindowDriver& driver, std::size_t index = 0)
    {
        return driver.plot(0).panel().curves.at(index).x;
    }

private slots:
    void aResultFollowsHaloAxesTimeAndFormula()
    {
        WindowDriver driver;
        showProfile(driver);
        QTest::keyClick(&driver.find<QSpinBox>("halo low x"), Qt::Key_Up);
        driver.wait();
        QCOMPARE(curve(driver), (Values{2, 6}));
        QTest::keyClick(&driver.find<QSlider>("timeSlider"), Qt::Key_End);
        driver.wait();
        QCOMPARE(curve(driver), (Values{18, 22}));
        QCOMPARE(driver.label("time"), "2020-01-21 00:00  (3 of 3)");
        driver.type("formula", "2*T");
        driver.choose("use z", "average");
        driver.wait();
        QCOMPARE(csvOf(*driver.window.page().result()), "T,2*T\n20,40\n");
    }

    void longWorkWaitsForAClick()
    {
        WindowDriver driver;
        driver.open({});
        driver.showTab(Analysis::Fmap);
        driver.tickOnly({"sst"});
        driver.click("run");
        driver.type("permutations", "20");
        driver.wait();
        QVERIFY(driver.find<QLabel>("stale").isVisible() && !driver.window.page().request().permutations.isGiven());
        driver.click("run");
        QVERIFY(!driver.find<QLabel>("stale").isVisible()
                && !driver.window.page().result()->at("p_fwe").values().empty());
    }

    void playsEveryTimeAndSavesFrames()
    {
        WindowDriver driver;
        showProfile(driver);
        Values surface;
        connect(&driver.window.session(), &Session::finished,
                [&](const Request&, const auto& result) { surface.push_back(result->variables[0].values()[1]); });
        driver.click("play");
        QCOMPARE(surface, (Values{13.5, 21.5}));
        const Scratch frames;
        WindowDriver::answerDialog(frames / "T.svg");
        driver.trigger("Export Playback as Frames…");
        QCOMPARE(join(frames.files()), "T-0000.svg, T-0001.svg, T-0002.svg");
        VERIFY_CONTAINS(readFile(frames / "T-0001.svg"), "2020-01-11");
    }

    void drawsTimeAgainstDepthWithDates()
    {
        WindowDriver driver;
        showProfile(driver);
        driver.click("timeDepth");
        QCOMPARE(driver.plot(0).panel().map->values, (Values{1.5, 9.5, 17.5, 5.5, 13.5, 21.5}));
        QCOMPARE(driver.plot(0).axisScaleDraw(QwtAxis::XBottom)->label(10).text(), "2020-01-11");
    }

    void pinsACurveAcrossTimesAndFiles()
    {
        WindowDriver driver;
        showProfile(driver);
        driver.click("pin");
        driver.click("next");
        QCOMPARE(curve(driver, 0), (Values{9.5, 13.5}));
        QCOMPARE(curve(driver, 1), (Values{1.5, 5.5}));
        driver.open({write("other.nc", 100)});
        QCOMPARE(driver.plot(0).panel().curves.back().label.plain, "pinned, run.nc, time = 2020-01-01 00:00");
        QCOMPARE(curve(driver, 0), (Values{109.5, 113.5}));
        driver.click("unpin");
        QCOMPARE(driver.plot(0).panel().curves.size(), 1U);
    }

    void zoomsPansAndResets()
    {
        WindowDriver driver;
        showProfile(driver);
        const auto range = [&] { return driver.plot(0).axisInterval(QwtAxis::XBottom); };
        const QwtInterval whole = range();
        QWidget* canvas = driver.plot(0).canvas();
        QWheelEvent wheel({50, 50}, {}, {}, {0, 240}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(canvas, &wheel);
        QCOMPARE_LT(range().width(), 0.9 * whole.width());
        const double before = range().minValue();
        QTest::mousePress(canvas, Qt::RightButton, {}, {150, 100});
        QTest::mouseMove(canvas, {100, 100});
        QTest::mouseRelease(canvas, Qt::RightButton, {}, {100, 100});
        QCOMPARE_GT(range().minValue(), before);
        const QwtInterval zoomed = range();
        driver.click("run");
        QVERIFY(range() == zoomed);
        QTest::mouseDClick(driver.plot(0).canvas(), Qt::LeftButton);
        QVERIFY(range() == whole);
    }

    void remembersFilesLayoutAndTheme()
    {
        {
            WindowDriver first;
            showProfile(first);
            first.trigger("Dark Theme");
            QCOMPARE_LT(first.colourAt(0, 2, -1.3).lightness(), 70);
            first.window.exportTo((m_scratch / "paper.png").c_str());
            QCOMPARE(QImage((m_scratch / "paper.png").c_str()).pixelColor(0, 0), QColor(Qt::white));
            first.trigger("Timings");
            first.window.close();
        }
        WindowDriver driver;
        QVERIFY(driver.find<QWidget>("welcome").isVisible() && driver.find<QDockWidget>("Timings").isVisible());
        QCOMPARE_LT(driver.window.palette().window().color().lightness(), 70);
        auto& recent = driver.find<QListWidget>("recent");
        QTest::mouseClick(recent.viewport(), Qt::LeftButton, {}, recent.visualItemRect(recent.item(0)).center());
        driver.wait();
        QCOMPARE(driver.window.request().files, Names{m_file});
        driver.trigger("Dark Theme");
        driver.trigger("Timings");
        driver.trigger("Welcome Page");
        driver.click("demo");
        QCOMPARE(driver.window.page().view()->plots().size(), 3U);
        QVERIFY(driver.window.minimumSizeHint().boundedTo({1366, 700}) == driver.window.minimumSizeHint());
        driver.window.close();
    }

    void comparesSweepsAndExportsTimings()
    {
        WindowDriver driver;
        driver.open({m_scratch.write("wide.npy", npyBytes("<f8", "4, 32, 64", false, test::bytesOf(ramp(8192))))},
                    Analysis::Profile);
        driver.click("compare");
        const auto& table = driver.find<QTableWidget>("timings");
        VERIFY_CONTAINS(table.item(1, 0)->text().toStdString() + table.item(1, 6)->text().toStdString(), " ± ");
        QVERIFY(QRegularExpression("^[0-9.]+ of [0-9.]+ GB/s$").match(table.item(1, 9)->text()).hasMatch());
        WindowDriver::answerDialog(m_scratch / "timings.csv");
        driver.click("exportTimings");
        QCOMPARE(split(trimmed(readFile(m_scratch / "timings.csv")), "\n").size(),
                 static_cast<std::size_t>(table.rowCount()) + 1);
        driver.click("sweep");
        QCOMPARE(driver.find<FigureView>("sweepFigure").figure().panels.at(0).curves.at(0).x,
                 (Values{1.0 / 1024, 1.0 / 256, 1.0 / 64, 1.0 / 16}));
        WindowDriver::answerDialog(m_scratch / "sweep.svg");
        driver.click("exportSweep");
        VERIFY_CONTAINS(readFile(m_scratch / "sweep.svg"), HALOCLINE_CUDA ? "The GPU is faster" : "Only the CPU ran");
    }

    void findsWhereTheGpuOvertakes()
    {
        const Sweep sweep{{1, 100, 10000}, {{{}, {1, 100, 10000}}}};
        VERIFY_NEAR(sweep.overtakesAt({1000, 1000, 1000}).value(), 1000, 1e-12);
        QVERIFY(!sweep.overtakesAt({0.5, 50, 20000}));
    }

    void closingOrOpeningDuringAJobIsSafe()
    {
        for (const bool closes : {true, false}) {
            WindowDriver driver;
            driver.open({});
            driver.showTab(Analysis::Fmap);
            driver.tickOnly({"sst"});
            driver.type("permutations", "1000000");
            driver.find<QPushButton>("run").click();
            QVERIFY(QTest::qWaitFor([&] { return driver.window.session().isWorking(); }));
            if (closes)
                driver.window.close();
            else
                driver.open({m_file});
            QVERIFY(!driver.window.session().isBusy());
            QVERIFY(closes ? !driver.window.page().result() : driver.window.page().result()->name == m_file);
        }
    }
};

HALOCLINE_SUITE(LiveWindow)
#include "tst_live_window.moc"
