#include "app/window/main_window.h"
#include "compute/engine/selection.h"
#include "compute/request/overrides.h"
#include "widgets/panels/dataset_panel.h"
#include "widgets/panels/settings_panel.h"
#include "widgets/panels/time_bar.h"
#include "widgets/panels/timings_panel.h"

#include <QtWidgets>

namespace halocline {
namespace {

using namespace std::chrono_literals;

/// A result follows the settings if it took less than this, and gives up after `patience`.
constexpr double quickSeconds = 2;
constexpr auto patience = 5s;
constexpr auto frameTime = 120ms;

/// Empty if the request can run.
QString whatIsLacking(const Request& request)
{
    if (request.quantities.empty())
        return "Tick at least one quantity.";
    if (takesOption(request.analysis, "along") && request.along.empty())
        return "Set the Use of at least one axis to FFT.";
    return {};
}

} // namespace

void MainWindow::connectSession()
{
    for (QTimer* timer : {&m_followSoon, &m_patience, &m_frameTimer})
        timer->setSingleShot(true);
    // Changes that come together, such as both sides of a dragged box, run once.
    m_followSoon.setInterval(30ms);
    connect(&m_followSoon, &QTimer::timeout, this, &MainWindow::follow);
    connect(&m_patience, &QTimer::timeout, this, &MainWindow::stop);
    connect(&m_frameTimer, &QTimer::timeout, this, &MainWindow::nextFrame);
    connect(&m_session, &Session::opened, this, &MainWindow::showDataset);
    connect(&m_session, &Session::finished, this, &MainWindow::showResult);
    connect(&m_session, &Session::compared, m_timings, &TimingsPanel::showComparison);
    connect(&m_session, &Session::swept, m_timings, &TimingsPanel::showSweep);
    connect(&m_session, &Session::failed, this, [this](const QString& message) {
        m_timeBar->setPlaying(false);
        showMessage(message);
    });
    connect(&m_session, &Session::busyChanged, this, [this](bool busy) {
        m_patience.stop();
        if (!busy)
            m_followSoon.start();
    });
}

bool MainWindow::isSettled() const
{
    return !m_session.isBusy() && !m_followSoon.isActive() && !m_timeBar->isPlaying();
}

void MainWindow::start(void (Session::*action)(const Dataset&, const Request&), Errand errand)
{
    if (action != &Session::run)
        m_timeBar->setPlaying(false);
    const Request wanted = request();
    showMessage(m_dataset.variables.empty() ? "Open a file first." : whatIsLacking(wanted));
    if (!m_message->isHidden())
        return m_timeBar->setPlaying(false);
    if (needsReopening(wanted))
        return startOpening(wanted);
    m_errand = errand;
    m_tried = wanted;
    (m_session.*action)(m_dataset, wanted);
    if (errand == Errand::Following)
        m_patience.start(patience);
}

void MainWindow::stop()
{
    m_timeBar->setPlaying(false);
    m_tried = request();
    m_session.cancel();
}

void MainWindow::noteChange()
{
    if (m_dataset.variables.empty())
        return;
    m_followSoon.start();
    // A message about a request stays until that changes.
    if (m_tried == request())
        return;
    m_tried.reset();
    attempt([this] {
        const Dataset overridden = withOverrides(m_dataset, request());
        m_datasetPanel->showOverridden(overridden);
        page().preview(m_dataset, request());
        showTimes(overridden);
    });
}

void MainWindow::follow()
{
    const bool isField = page().analysis() == Analysis::Field;
    if (m_dataset.variables.empty() || (!page().result() && !isField) || m_timeBar->isPlaying())
        return;
    const Request wanted = request();
    const bool current = page().result() && wanted == page().request();
    const bool isLong
        = !wanted.permutations.empty() || (page().result() && page().result()->timings.total > quickSeconds);
    if (m_session.isBusy() && m_errand == Errand::Asked)
        return;
    // A change that was taken back leaves a run that is no longer wanted.
    if (m_session.isBusy() && m_errand == Errand::Following && wanted != m_tried)
        m_session.cancel();
    if (!current && !isLong && wanted != m_tried && whatIsLacking(wanted).isEmpty())
        start(&Session::run, Errand::Following);
    else if (!m_session.isBusy())
        page().setStale(!current && page().result());
}

void MainWindow::showResult(const Request& request, const std::shared_ptr<const Result>& result)
{
    m_timings->showRun(*result);
    m_pages[static_cast<std::size_t>(request.analysis)]->setResult(request, result);
    if (m_timeBar->isPlaying())
        m_frameTimer.start(m_framesPath.isEmpty() ? frameTime : 0ms);
}

void MainWindow::connectTimeBar()
{
    AxesTable* axes = m_settings->axes();
    connect(m_timeBar, &TimeBar::picked, this, [axes](Index index) { axes->select("time", std::to_string(index)); });
    connect(m_timeBar, &TimeBar::playingChanged, this, &MainWindow::play);
    const auto takeAllTimes = [this, axes] {
        m_timeBar->setPlaying(false);
        axes->select("time", "");
    };
    connect(m_timeBar, &TimeBar::allTimesRequested, this, takeAllTimes);
    connect(m_timeBar, &TimeBar::timeDepthRequested, this, [this, axes, takeAllTimes] {
        takeAllTimes();
        showTab(Analysis::Profile);
        axes->keepOnly({"time", "z"});
        FigureSettings settings = page().figureSettings();
        settings["view"] = "map";
        page().setFigureSettings(settings);
        start(&Session::run);
    });
}

void MainWindow::showTimes(const Dataset& overridden)
{
    const std::vector<Dimension> axes = overridden.axes();
    const auto time = std::ranges::find(axes, Role::Time, &Dimension::role);
    const Dimension times = time == axes.end() ? Dimension() : time->interior();
    // What is typed may be unfinished. A run says what is wrong with it.
    try {
        m_timeBar->showTimes(times, Selection(overridden, request().select).on(times));
    } catch (const UsageError&) {
        m_timeBar->showTimes(times, {0, times.size});
    }
}

void MainWindow::play(bool playing)
{
    if (!playing) {
        m_frameTimer.stop();
        m_framesPath.clear();
        for (AnalysisPage* each : m_pages)
            each->holdScales(false);
        return m_followSoon.start();
    }
    page().holdScales(true);
    if (!m_framesPath.isEmpty() || !m_timeBar->step(1))
        m_timeBar->rewind();
    start(&Session::run);
}

void MainWindow::nextFrame()
{
    if (!m_framesPath.isEmpty())
        attempt([this] { exportFrame(); });
    if (m_message->isHidden() && m_timeBar->step(1))
        start(&Session::run);
    else
        m_timeBar->setPlaying(false);
}

} // namespace halocline
