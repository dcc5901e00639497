#include "app/window/main_window.h"

#include "app/window/open_dialogs.h"
#include "app/window/preferences.h"
#include "compute/service/describe.h"
#include "widgets/pages/composed_page.h"
#include "widgets/pages/field_page.h"
#include "widgets/pages/pages.h"
#include "widgets/pages/welcome_page.h"
#include "widgets/panels/axes_table.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/remarks_bar.h"
#include "widgets/panels/run_list.h"
#include "widgets/panels/settings_panel.h"
#include "widgets/panels/time_bar.h"
#include "widgets/panels/timings_panel.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/theme.h"

#include <QDropEvent>
#include <QMimeData>
#include <QScreen>
#include <QtWidgets>

namespace halocline {
namespace {

QDockWidget* dock(const QString& title, QWidget* content)
{
    auto* frame = new QDockWidget(title);
    frame->setObjectName(title);
    frame->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
    frame->setWidget(content);
    return frame;
}

Names localFiles(const QMimeData& data)
{
    Names files;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            files.push_back(url.toLocalFile().toStdString());
    return files;
}

std::vector<OptionForm*> optionsOf(const std::vector<AnalysisPage*>& pages)
{
    std::vector<OptionForm*> forms(pages.size());
    std::ranges::transform(pages, forms.begin(), &AnalysisPage::options);
    return forms;
}

} // namespace

MainWindow::MainWindow(DevicePool::GpuFinder gpus)
    : m_workspace(std::move(gpus))
    , m_pages(makePages())
    , m_page(m_pages[0])
    , m_fieldPage(static_cast<FieldPage*>(m_pages[static_cast<std::size_t>(Analysis::Field)]))
    , m_composed(new ComposedPage)
    , m_runs(new RunList)
    , m_datasetPanel(new DatasetPanel(
          [this](const std::string& formula) { return explainQuantity(m_workspace.dataset(), request(), formula); }))
    , m_settings(new SettingsPanel(optionsOf(m_pages)))
    , m_timings(new TimingsPanel)
    , m_timeBar(new TimeBar)
    , m_welcome(new WelcomePage)
    , m_centre(new QStackedWidget)
    , m_tabs(new QTabWidget)
    , m_tools(new QToolBar("Toolbar"))
    , m_message(alertLabel("message", "background: #fdecea; color: #8a1c13; border: 1px solid #f2b8b2"))
    , m_replayed(alertLabel("replayed", "background: #dcebf7; color: #123c5e"))
    , m_locate(new QPushButton("Locate…"))
{
    setWindowTitle("Halocline");
    setAcceptDrops(true);
    layOut();
    layOutDocks();
    makeStatusBar();
    makeFileMenu();
    makeEditMenu();
    makeAnalysisMenu();
    makeViewMenu();
    makeHelpMenu();
    showTab(Analysis::Profile);
    showPage();
    connectWorkspace();
    connectPanels();
    connectPages();
    connectTimeBar();
    m_welcome->setRecent(preferences::recentFiles());
    setTheme(preferences::darkTheme());
    preferences::restoreLayout(*this);
}

void MainWindow::layOut()
{
    m_tabs->setObjectName("tabs");
    for (AnalysisPage* page : m_pages)
        m_tabs->insertTab(page == m_fieldPage ? 0 : -1, page, page->title());
    m_tabs->addTab(m_composed, m_composed->title());
    m_tabs->setDocumentMode(true);
    auto* explorer = new QWidget;
    (new QVBoxLayout(explorer))->setContentsMargins({});
    explorer->layout()->setSpacing(3);
    explorer->layout()->addWidget(m_tabs);
    explorer->layout()->addWidget(m_timeBar);
    m_centre->addWidget(m_welcome);
    m_centre->addWidget(explorer);

    m_locate->setObjectName("locate");
    setCentralWidget(new QWidget);
    auto* centre = new QGridLayout(centralWidget());
    centre->setContentsMargins({});
    centre->setSpacing(2);
    // Messages come and go, so they stand where they move no tab.
    centre->addWidget(m_replayed, 0, 0, 1, 2);
    centre->addWidget(m_centre, 1, 0, 1, 2);
    centre->addWidget(m_message, 2, 0);
    centre->addWidget(m_locate, 2, 1);
    centre->setRowStretch(1, 1);
    centre->setColumnStretch(0, 1);
    showMessage();
    m_replayed->hide();
    m_tools->setObjectName("tools");
    m_tools->setMovable(false);
    addToolBar(m_tools);
}

void MainWindow::layOutDocks()
{
    auto* inputs = new QWidget;
    (new QVBoxLayout(inputs))->setContentsMargins(4, 4, 2, 4);
    inputs->layout()->addWidget(m_runs);
    inputs->layout()->addWidget(m_datasetPanel);
    QDockWidget* dataset = dock("Dataset", inputs);
    QDockWidget* settings = dock("Settings", m_settings);
    QDockWidget* timings = dock("Timings", m_timings);
    addDockWidget(Qt::LeftDockWidgetArea, dataset);
    addDockWidget(Qt::RightDockWidgetArea, settings);
    addDockWidget(Qt::BottomDockWidgetArea, timings);
    timings->hide();
    m_settings->setMinimumWidth(296);
    resize(QSize(1366, 740).boundedTo(screen()->availableSize()));
    resizeDocks({dataset, settings}, {205, 296}, Qt::Horizontal);
    resizeDocks({timings}, {70}, Qt::Vertical);
}

void MainWindow::makeStatusBar()
{
    auto* progress = new QProgressBar;
    auto* cancel = new QPushButton("Cancel");
    cancel->setObjectName("cancel");
    cancel->setShortcut(QKeySequence::Cancel);
    progress->setFixedWidth(220);
    for (QWidget* part : std::initializer_list<QWidget*>{progress, cancel}) {
        statusBar()->addPermanentWidget(part);
        part->setFixedHeight(18);
        part->hide();
        connect(&session(), &Session::busyChanged, part, &QWidget::setVisible);
    }
    statusBar()->setFixedHeight(23);
    connect(&session(), &Session::busyChanged, progress, [progress] { progress->setRange(0, 0); });
    connect(&session(), &Session::progressed, progress, [progress](double fraction) {
        progress->setRange(0, fraction > 0 ? 100 : 0);
        progress->setValue(qRound(100 * fraction));
    });
    connect(cancel, &QPushButton::clicked, this, [this] {
        m_workspace.stop();
        statusBar()->showMessage("Cancelled.", 5000);
    });
}

void MainWindow::connectWorkspace()
{
    connect(&m_workspace, &Workspace::datasetOpened, this, &MainWindow::showDataset);
    connect(&m_workspace, &Workspace::recipeRead, this, &MainWindow::remember);
    connect(&m_workspace, &Workspace::replayed, this, &MainWindow::showReplayed);
    connect(m_replayed, &QLabel::linkActivated, &m_workspace, &Workspace::openReplayedAsData);
    connect(&m_follower, &FileFollower::changed, &m_workspace, &Workspace::reloadWhenIdle);
    connect(&m_workspace, &Workspace::messageChanged, this, &MainWindow::showMessage);
    connect(&m_workspace, &Workspace::staleChanged, this, [this](bool stale) { page().setStale(stale); });
    connect(&session(), &Session::compared, m_timings, &TimingsPanel::showComparison);
    connect(&session(), &Session::swept, m_timings, &TimingsPanel::showSweep);
    connect(&session(), &Session::finished, this,
            [this](const Request& request, const std::shared_ptr<const Result>& result) {
                m_timings->showRun(result->report);
                m_pages[static_cast<std::size_t>(request.analysis)]->setResult(request, result);
                noteConsequences();
            });
}

void MainWindow::connectPanels()
{
    connect(m_tabs, &QTabWidget::currentChanged, this, &MainWindow::showPage);
    connect(m_settings->runButton(), &QPushButton::clicked, this, [this] { start(Workspace::Action::Run); });
    connect(m_settings, &SettingsPanel::changed, this, &MainWindow::noteChange);
    connect(m_settings, &SettingsPanel::libraryChanged, this, &MainWindow::showLibrary);
    connect(m_datasetPanel, &DatasetPanel::changed, this, &MainWindow::noteChange);
    connect(m_datasetPanel, &DatasetPanel::formulasChanged, this, &MainWindow::showLibrary);
    connect(m_runs, &RunList::changed, this, &MainWindow::noteChange);
    connect(m_runs, &RunList::addRequested, this, [this] { addRuns(askForFiles(this)); });
    connect(m_message, &QLabel::linkActivated, this, &MainWindow::showControl);
    m_recordSoon.setSingleShot(true);
    m_recordSoon.setInterval(std::chrono::milliseconds(350));
    connect(&m_recordSoon, &QTimer::timeout, this, &MainWindow::record);
    connect(m_timings, &TimingsPanel::sweepRequested, this, [this] { start(Workspace::Action::Sweep); });
    connect(m_timings, &TimingsPanel::exportRequested, this,
            [this](const Dataset& table, const Figure& figure) { m_exporter.chooseTimingsFile(table, figure); });
    connect(m_welcome, &WelcomePage::openRequested, this, &MainWindow::open);
    connect(m_welcome, &WelcomePage::browseRequested, this, [this] { openIfAny(askForFiles(this)); });
    connect(m_locate, &QPushButton::clicked, this, [this] {
        if (const auto found = askWhereIs(this, m_workspace.message().missingFile); !found.empty())
            m_workspace.locate(found);
    });
}

void MainWindow::connectPages()
{
    connect(m_fieldPage, &FieldPage::selected, m_settings->axes(), &AxesTable::select);
    connect(m_fieldPage, &FieldPage::requestChanged, this, &MainWindow::takeRequest);
    connect(m_fieldPage, &FieldPage::pathDrawn, this, [this](const std::string& path) {
        m_settings->setPath(path);
        showTab(Analysis::Profile);
    });
    for (const FigureTab* each : m_tabs->findChildren<FigureTab*>()) {
        connect(each, &FigureTab::edited, this, &MainWindow::noteEdit);
        connect(each, &FigureTab::controlWanted, this, &MainWindow::showControl);
    }
    for (AnalysisPage* each : m_pages) {
        connect(each, &AnalysisPage::levelPicked, this, [this](double z) {
            m_fieldPage->moveToLevel(z);
            statusBar()->showMessage(QString("The Field tab's slice is now nearest z = %1.").arg(z, 0, 'g', 4), 8000);
        });
        connect(each, &AnalysisPage::detailRequested, this, [this, each](const Request& detail) {
            m_workspace.fetchDetail(detail, [each](const Result& result) { each->showDetail(result); });
        });
    }
}

void MainWindow::connectTimeBar()
{
    AxesTable* axes = m_settings->axes();
    // The last stays the last while a file grows.
    connect(m_timeBar, &TimeBar::picked, this, [this, axes](Index index) {
        axes->select("time", index == m_timeBar->last() ? "-1" : std::to_string(index));
    });
    connect(m_timeBar, &TimeBar::playingChanged, this, [this](bool playing) {
        for (AnalysisPage* each : m_pages)
            each->holdScales(playing && each == &page());
    });
    const auto takeAllTimes = [this, axes] {
        m_timeBar->setPlaying(false);
        axes->select("time", "");
    };
    connect(m_timeBar, &TimeBar::allTimesRequested, this, takeAllTimes);
    connect(m_timeBar, &TimeBar::timeDepthRequested, this, [this, axes, takeAllTimes] {
        takeAllTimes();
        showTab(Analysis::Profile);
        axes->keepOnly({"time", "z"});
        page().changeSetting("view", "map");
        start(Workspace::Action::Run);
    });
}

FigureTab& MainWindow::tab() const
{
    return *static_cast<FigureTab*>(m_tabs->currentWidget());
}

bool MainWindow::showsComposedPage() const
{
    return &tab() == m_composed;
}

Recipe MainWindow::recipe() const
{
    Recipe all = recipeOf(page().exhibit());
    all.request = request();
    all.scene = page().sceneSettings();
    all.page = recipesOf(m_composed->parts());
    all.pageFigure = m_composed->figureSettings();
    return all;
}

Request MainWindow::request() const
{
    Request request = m_workspace.blankRequest(page().analysis());
    m_runs->fill(request);
    m_datasetPanel->fill(request);
    m_settings->fill(request);
    page().fill(request);
    return request;
}

bool MainWindow::isSettled() const
{
    return m_workspace.isSettled() && !m_timeBar->isPlaying() && tab().view()->isComplete();
}

void MainWindow::start(Workspace::Action action)
{
    // A table may have been edited since its preview.
    if (m_workspace.hasDataset())
        page().preview(m_workspace.dataset(), request());
    m_workspace.setRequest(request());
    m_workspace.start(action);
}

void MainWindow::openIfAny(const Names& files)
{
    if (!files.empty())
        open(files);
}

/// The demo is in no file, so it cannot be one of several runs.
void MainWindow::addRuns(const Names& paths)
{
    if (inputPaths(request()).empty())
        return openIfAny(paths);
    for (const std::string& path : paths)
        m_runs->add(path);
    if (!paths.empty() && page().analysis() == Analysis::Field)
        showTab(Analysis::Profile);
}

void MainWindow::addToPage(std::optional<Index> panel)
{
    const auto count = std::ssize(page().view()->plots());
    if (showsComposedPage() || count == 0)
        return m_workspace.setMessage({"Show a figure on another tab first, and then add it to the page."});
    m_composed->add(page().exhibit(), panel ? Range{*panel, *panel + 1} : Range{0, count});
    m_tabs->setCurrentWidget(m_composed);
}

/// Several tabs may have a control for it, so those of the current one come first.
void MainWindow::showControl(const QString& option)
{
    for (const QWidget* scope : std::initializer_list<QWidget*>{&tab(), page().options(), this})
        if (QWidget* control = controlOf(option, *scope))
            return revealControl(*control);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(!localFiles(*event->mimeData()).empty());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    const Names files = localFiles(*event->mimeData());
    if (m_runs->rect().contains(m_runs->mapFrom(this, event->position().toPoint())))
        addRuns(files);
    else
        open(files);
}

void MainWindow::closeEvent(QCloseEvent*)
{
    m_workspace.stop();
    preferences::saveLayout(*this);
}

} // namespace halocline
