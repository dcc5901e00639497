#include "app/window/main_window.h"

#include "app/window/preferences.h"
#include "compute/service/explain.h"
#include "widgets/pages/field_page.h"
#include "widgets/pages/pages.h"
#include "widgets/pages/welcome_page.h"
#include "widgets/panels/axes_table.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/dataset_panel.h"
#include "widgets/panels/settings_panel.h"
#include "widgets/panels/time_bar.h"
#include "widgets/panels/timings_panel.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/theme.h"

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

std::vector<OptionForm*> optionsOf(const std::vector<AnalysisPage*>& pages)
{
    std::vector<OptionForm*> forms(pages.size());
    std::ranges::transform(pages, forms.begin(), &AnalysisPage::options);
    return forms;
}

} // namespace

MainWindow::MainWindow(DevicePool::GpuFinder gpus)
    : m_session(std::move(gpus))
    , m_pages(makePages())
    , m_fieldPage(static_cast<FieldPage*>(m_pages[static_cast<std::size_t>(Analysis::Field)]))
    , m_datasetPanel(new DatasetPanel(
          [this](const std::string& formula) { return explainQuantity(m_dataset, request(), formula); }))
    , m_settings(new SettingsPanel(optionsOf(m_pages)))
    , m_timings(new TimingsPanel)
    , m_timeBar(new TimeBar)
    , m_welcome(new WelcomePage)
    , m_centre(new QStackedWidget)
    , m_tabs(new QTabWidget)
    , m_message(plainLabel("message"))
    , m_locate(new QPushButton("Locate…"))
{
    setWindowTitle("Halocline");
    setAcceptDrops(true);
    layOut();
    makeStatusBar();
    makeFileMenu();
    makeAnalysisMenu();
    makeViewMenu();
    makeHelpMenu();
    showTab(Analysis::Profile);
    showPage();
    connectSession();
    connectPanels();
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
    auto* explorer = new QWidget;
    (new QVBoxLayout(explorer))->setContentsMargins({});
    explorer->layout()->setSpacing(3);
    explorer->layout()->addWidget(m_tabs);
    explorer->layout()->addWidget(m_timeBar);
    m_centre->addWidget(m_welcome);
    m_centre->addWidget(explorer);

    m_message->setStyleSheet("background: #fdecea; color: #8a1c13; border: 1px solid #f2b8b2; padding: 6px");
    m_locate->setObjectName("locate");
    setCentralWidget(new QWidget);
    auto* centre = new QGridLayout(centralWidget());
    centre->setContentsMargins(0, 4, 0, 0);
    centre->addWidget(m_message, 0, 0);
    centre->addWidget(m_locate, 0, 1);
    centre->addWidget(m_centre, 1, 0, 1, 2);
    centre->setRowStretch(1, 1);
    centre->setColumnStretch(0, 1);
    showMessage({});

    QDockWidget* dataset = dock("Dataset", m_datasetPanel);
    QDockWidget* settings = dock("Settings", m_settings);
    QDockWidget* timings = dock("Timings", m_timings);
    addDockWidget(Qt::LeftDockWidgetArea, dataset);
    addDockWidget(Qt::RightDockWidgetArea, settings);
    addDockWidget(Qt::BottomDockWidgetArea, timings);
    resize(QSize(1366, 740).boundedTo(screen()->availableSize()));
    resizeDocks({dataset, settings}, {225, 365}, Qt::Horizontal);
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
        connect(&m_session, &Session::busyChanged, part, &QWidget::setVisible);
    }
    statusBar()->setFixedHeight(23);
    connect(&m_session, &Session::busyChanged, progress, [progress] { progress->setRange(0, 0); });
    connect(&m_session, &Session::progressed, progress, [progress](double fraction) {
        progress->setRange(0, fraction > 0 ? 100 : 0);
        progress->setValue(qRound(100 * fraction));
    });
    connect(cancel, &QPushButton::clicked, this, [this] {
        stop();
        statusBar()->showMessage("Cancelled.", 5000);
    });
}

void MainWindow::connectPanels()
{
    connect(m_tabs, &QTabWidget::currentChanged, this, &MainWindow::showPage);
    connect(m_settings->runButton(), &QPushButton::clicked, this, [this] { start(&Session::run); });
    connect(m_settings, &SettingsPanel::changed, this, &MainWindow::noteChange);
    connect(m_settings, &SettingsPanel::libraryChanged, this, &MainWindow::showLibrary);
    connect(m_datasetPanel, &DatasetPanel::changed, this, &MainWindow::noteChange);
    connect(m_timings, &TimingsPanel::compareRequested, this, [this] { start(&Session::compare); });
    connect(m_timings, &TimingsPanel::sweepRequested, this, [this] { start(&Session::sweep); });
    connect(m_timings, &TimingsPanel::exportRequested, this, &MainWindow::exportTimings);
    connect(m_welcome, &WelcomePage::openRequested, this, &MainWindow::open);
    connect(m_welcome, &WelcomePage::browseRequested, this, &MainWindow::chooseFiles);
    connect(m_locate, &QPushButton::clicked, this, &MainWindow::locateMissing);
    connect(m_fieldPage, &FieldPage::selected, m_settings->axes(), &AxesTable::select);
    for (AnalysisPage* each : m_pages) {
        connect(each, &AnalysisPage::levelPicked, this, [this](double z) {
            m_fieldPage->moveToLevel(z);
            statusBar()->showMessage(QString("The Field tab's slice is now nearest z = %1.").arg(z, 0, 'g', 4), 8000);
        });
        connect(each, &AnalysisPage::detailRequested, this, [this, each](const Request& detail) {
            if (m_session.isBusy() && m_errand != Errand::Detail)
                return;
            m_errand = Errand::Detail;
            m_session.detail(m_dataset, detail, [each](const Result& result) { each->showDetail(result); });
        });
    }
}

AnalysisPage& MainWindow::page() const
{
    return *static_cast<AnalysisPage*>(m_tabs->currentWidget());
}

Request MainWindow::request() const
{
    Request request{.analysis = page().analysis(),
                    .files = m_opened.files,
                    .map = page().analysis() == Analysis::Fmap ? m_opened.map : "",
                    .threads = m_opened.threads,
                    .memory = m_opened.memory,
                    .rawShape = m_opened.rawShape,
                    .rawType = m_opened.rawType,
                    .rawOrder = m_opened.rawOrder,
                    .rawOffset = m_opened.rawOffset};
    m_datasetPanel->fill(request);
    m_settings->fill(request);
    page().fill(request);
    return request;
}

void MainWindow::showTab(Analysis analysis)
{
    const auto found = std::ranges::find(m_pages, analysis, &AnalysisPage::analysis);
    if (found == m_pages.end())
        throw Error("The window has no tab for this analysis. Replay the recipe with 'halocline run'.");
    m_tabs->setCurrentWidget(*found);
}

void MainWindow::showPage()
{
    m_timeBar->setPlaying(false);
    m_settings->runButton()->setText(page().title());
    for (AnalysisPage* each : m_pages)
        each->options()->setVisible(each == &page());
    m_settings->axes()->showUses(takesOption(page().analysis(), "over") || takesOption(page().analysis(), "along"));
    if (needsReopening(request()))
        startOpening(request());
    else
        noteChange();
}

void MainWindow::showMessage(const QString& message)
{
    m_message->setText(withControlNames(message, *this));
    m_message->setVisible(!message.isEmpty());
    m_locate->hide();
}

void MainWindow::attempt(const std::function<void()>& action)
{
    try {
        showMessage({});
        action();
    } catch (const std::exception& error) {
        showMessage(qt(error.what()));
    }
}

void MainWindow::closeEvent(QCloseEvent*)
{
    stop();
    preferences::saveLayout(*this);
}

} // namespace halocline
