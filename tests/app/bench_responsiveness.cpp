// A benchmark, not a test: `app_tests responsiveness`, with a display. It prints figures, and judges none.
#include "compute/core/random.h"
#include "tests/app/window_driver.h"
#include "tests/support/sample_writers.h"

#include <iostream>

using namespace halocline;
using namespace halocline::test;

namespace {

/// The longest time between two ticks of a 1 ms timer, less that spent on OpenGL.
class StallMeter : public QObject {
public:
    explicit StallMeter(const ScenePane& pane)
    {
        connect(&pane, &ScenePane::drawing, this, [this](bool begins) { m_excused += (begins ? -1 : 1) * now(); });
        m_clock.start();
        startTimer(1, Qt::PreciseTimer);
    }

    void measure(const char* action, const std::function<void()>& act)
    {
        m_longest = m_excused = 0;
        const double start = m_last = now();
        act();
        std::cout << fmt::format("{:32} longest stall {:5.1f} ms, done in {:5.0f} ms\n", action, m_longest,
                                 now() - start);
    }

protected:
    void timerEvent(QTimerEvent*) override
    {
        const double before = std::exchange(m_last, now());
        m_longest = std::max(m_longest, m_last - before - std::exchange(m_excused, 0));
    }

private:
    [[nodiscard]] double now() const { return static_cast<double>(m_clock.nsecsElapsed()) / 1e6; }

    QElapsedTimer m_clock;
    double m_last = 0, m_longest = 0, m_excused = 0;
};

} // namespace

class Responsiveness : public WindowSuite {
    Q_OBJECT
    Scratch m_scratch;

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
        WindowDriver driver(findGpus);
        QTest::qWait(300);
        StallMeter meter(*driver.window.findChildren<ScenePane*>("scene").first());
        const auto step = [&](const char* action, const std::function<void()>& act) {
            meter.measure(action, [&] {
                act();
                driver.wait();
            });
        };
        step("Open", [&] { driver.open({m_scratch / "cube.npy"}); });
        step("Profile", [&] { driver.click("run"); });
        step("Change the halo", [&] { driver.find<QSpinBox>("halo low x").stepUp(); });
        step("Add a formula", [&] { driver.type("formula", "abs(T')"); });
        timeCancel(driver, "a profile");
        step("Compare", [&] { driver.click("compare"); });
        driver.choose("use x", "FFT");
        driver.showTab(Analysis::Spectrum);
        step("Spectrum", [&] { driver.click("run"); });
        timeCancel(driver, "a spectrum");
        driver.showTab(Analysis::Field);
        QVERIFY(QTest::qWaitFor([&] { return driver.window.page().scenePane()->isReady(); }, 30000));
        driver.wait();
        step("Field: another quantity", [&] { driver.pick("T"); });
        step("Field: move the slices", [&] { driver.clickAt(0, 100, 100); });
        step("Field: change the halo", [&] { driver.find<QSpinBox>("halo low z").stepUp(); });
        timeCancel(driver, "a field view");
    }
};

HALOCLINE_SUITE(Responsiveness)
#include "bench_responsiveness.moc"
