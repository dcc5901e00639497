// A benchmark, not a test: `app_tests responsiveness`, with a display. It prints figures, and judges none.
#include "app/process.h"
#include "compute/core/random.h"
#include "tests/app/window_driver.h"
#include "tests/support/sample_writers.h"

#include <iostream>

using namespace halocline;
using namespace halocline::test;

namespace {

/// The longest time between two ticks of a 1 ms timer, less that in the 3D widget's own events, which draw.
class StallMeter : public QObject {
public:
    StallMeter()
    {
        qApp->installEventFilter(this);
        m_clock.start();
        startTimer(1, Qt::PreciseTimer);
    }

    void measure(const char* action, const std::function<void()>& act)
    {
        m_longest = m_excused = 0;
        m_last = now();
        act();
        std::cout << fmt::format("{:32} longest stall {:5.1f} ms\n", action, m_longest);
    }

protected:
    bool eventFilter(QObject* receiver, QEvent*) override
    {
        const double before = std::exchange(m_lastEvent, now());
        m_excused += m_drawing ? m_lastEvent - before : 0;
        m_drawing = receiver->inherits("QVTKOpenGLStereoWidget") || receiver->inherits("QOpenGLWindow");
        return false;
    }

    void timerEvent(QTimerEvent*) override
    {
        const double before = std::exchange(m_last, now());
        m_longest = std::max(m_longest, m_last - before - std::exchange(m_excused, 0));
    }

private:
    [[nodiscard]] double now() const { return static_cast<double>(m_clock.nsecsElapsed()) / 1e6; }

    QElapsedTimer m_clock;
    double m_last = 0, m_longest = 0, m_excused = 0, m_lastEvent = 0;
    bool m_drawing = false;
};

} // namespace

class Responsiveness : public WindowSuite {
    Q_OBJECT
    Scratch m_scratch;

    static void measureStep(StallMeter& meter, WindowDriver& driver, const std::string& action,
                            const std::function<void()>& act)
    {
        meter.measure(action.c_str(), [&] {
            act();
            // QtTest's own waiting sleeps between events, which would count as stalls.
            QEventLoop loop;
            QTimer poll;
            connect(&poll, &QTimer::timeout, [&] { driver.window.isSettled() ? loop.quit() : void(); });
            poll.start(100);
            loop.exec();
        });
    }

    void measureExports(StallMeter& meter, WindowDriver& driver, const std::string& subject) const
    {
        for (const char* format : {"png", "svg", "pdf"})
            measureStep(meter, driver, fmt::format("{}: export as {}", subject, format),
                        [&] { driver.window.exportTo((m_scratch / fmt::format("figure.{}", format)).c_str()); });
    }

    static void timeCancel(WindowDriver& driver, const char* action)
    {
        Index longest = 0;
        for (const int delay : {5, 30, 80, 150}) {
            driver.find<QPushButton>("run").click();
            QTest::qWait(delay);
            QElapsedTimer clock;
            clock.start();
            driver.find<QPushButton>("cancel").click();
            while (driver.window.session().isWorking())
                QTest::qWait(1);
            longest = std::max<Index>(longest, clock.elapsed());
        }
        std::cout << fmt::format("Cancel of {:22} at most {} ms\n", action, longest);
    }

private slots:
    void initTestCase() { prepareProcess(); }

    /// From the start of a process until a curve is on the screen.
    void firstPlot()
    {
        if (qEnvironmentVariableIsSet("HALOCLINE_FIRST_PLOT")) {
            WindowDriver driver(findGpus);
            driver.open({});
            QCOMPARE(driver.window.page().view()->plots().size(), 3U);
            return;
        }
        qputenv("HALOCLINE_FIRST_PLOT", "1");
        QElapsedTimer clock;
        clock.start();
        QCOMPARE(QProcess::execute(HALOCLINE_BUILD_DIR "/bin/app_tests", {"responsiveness", "firstPlot", "-silent"}),
                 0);
        std::cout << fmt::format("Start to the demo's first plot, and exit: {} ms\n", clock.elapsed());
    }

    void largeField()
    {
        std::vector<float> values(Index{512} * 512 * 512);
        std::ranges::generate(values, [random = Random(1)]() mutable { return static_cast<float>(random.uniform()); });
        m_scratch.write("cube.npy", npyBytes("<f4", "512, 512, 512", false, test::bytesOf(values)));
        // Writing it back would compete with what is measured.
        QProcess::execute("sync");
        WindowDriver driver(findGpus);
        QTest::qWait(300);
        StallMeter meter;
        const auto step = std::bind_front(measureStep, std::ref(meter), std::ref(driver));
        step("Open", [&] { driver.window.open({m_scratch / "cube.npy"}); });
        QVERIFY(QTest::qWaitFor([&] { return driver.window.page().scenePane()->isReady(); }, 30000));
        driver.showTab(Analysis::Profile);
        step("Profile", [&] { driver.find<QPushButton>("run").click(); });
        step("Change the halo", [&] { driver.find<QSpinBox>("halo low x").stepUp(); });
        step("Add a formula", [&] { driver.type("formula", "abs(data')"); });
        timeCancel(driver, "a profile");
        step("Compare", [&] { driver.find<QAbstractButton>("compare").click(); });
        driver.choose("use x", "FFT");
        driver.showTab(Analysis::Spectrum);
        step("Spectrum", [&] { driver.find<QPushButton>("run").click(); });
        step("Export as CSV", [&] { driver.window.exportTo((m_scratch / "power.csv").c_str()); });
        measureExports(meter, driver, "Spectrum");
        timeCancel(driver, "a spectrum");
        driver.showTab(Analysis::Field);
        QVERIFY(QTest::qWaitFor([&] { return driver.window.page().scenePane()->isReady(); }, 30000));
        driver.wait();
        step("Field: another quantity", [&] { driver.type("formula", "data"); });
        step("Field: move the slices",
             [&] { QTest::mouseClick(driver.plot(0).canvas(), Qt::LeftButton, {}, {20, 20}); });
        step("Field: change the halo", [&] { driver.find<QSpinBox>("halo low z").stepUp(); });
        measureExports(meter, driver, "Field");
        timeCancel(driver, "a field view");
    }

    /// A quarter of a degree: a million cells.
    void globalMap()
    {
        Values longitudes = ramp(1440);
        Values latitudes = ramp(720);
        Values values;
        std::ranges::for_each(longitudes, [](double& degrees) { degrees /= 4; });
        for (double& latitude : latitudes) {
            latitude = (latitude - 359.5) / 4;
            for (const double longitude : longitudes)
                values.push_back(std::cos(latitude / 57) + std::sin(longitude / 19) / 5);
        }
        const std::string file = NetcdfSample{{{"lat", 720}, {"lon", 1440}},
                                              {{"lat", {"lat"}, latitudes, {{"units", "degrees_north"}}},
                                               {"lon", {"lon"}, longitudes, {{"units", "degrees_east"}}},
                                               {"T", {"lat", "lon"}, values},
                                               {"u", {"lat", "lon"}, values},
                                               {"v", {"lat", "lon"}, values}}}
                                     .write(m_scratch / "globe.nc");
        WindowDriver driver(findGpus);
        QTest::qWait(300);
        StallMeter meter;
        const auto step = std::bind_front(measureStep, std::ref(meter), std::ref(driver));
        step("Map: open", [&] { driver.window.open({file}); });
        step("Map: another colour map", [&] { driver.choose("colours", "thermal"); });
        step("Map: another projection", [&] { driver.choose("projection", "north-polar"); });
        step("Map: contours", [&] { driver.choose("contours", "T"); });
        step("Map: arrows", [&] { driver.choose("arrows", "u,v"); });
        step("Map: resize", [&] { driver.window.resize(driver.window.size() - QSize(60, 40)); });
        measureExports(meter, driver, "Map");
    }
};

HALOCLINE_SUITE(Responsiveness)
#include "bench_responsiveness.moc"
