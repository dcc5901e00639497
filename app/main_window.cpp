#include "app/main_window.h"

#include "app/outputs.h"
#include "compute/analysis/explain.h"
#include "compute/analysis/overrides.h"
#include "widgets/pages/pages.h"
#include "widgets/panels/axes_table.h"
#include "widgets/panels/dataset_panel.h"
#include "widgets/panels/timings_panel.h"
#include "widgets/plot/qt_text.h"

#include <QtWidgets>

namespace halocline {
namespace {

QDockWidget* dock(const QString& title, QWidget* content)
{
    auto* frame = new QDockWidget(title);
    frame->setObjectName(title);
    frame->setFeatures(QDockWidget::DockWidgetMovable);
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

} // namespace

MainWindow::MainWindow(DevicePool::GpuFinder gpus)
    : m_session(std::move(gpus))
    , m_pages(makePages())
    , m_datasetPanel(new DatasetPanel(
          [this](const std::string& formula) { return explainQuantity(m_dataset, request(), formula); }))
    , m_axes(new AxesTable)
    , m_roles(new OptionForm)
    , m_common(new OptionForm)
    , m_timings(new TimingsPanel)
    , m_tabs(new QTabWidget)
    , m_pageOptions(new QWidget)
    , m_run(new QPushButton)
    , m_message(plainLabel("message"))
{
    setWindowTitle("Halocline");
    setAcceptDrops(true);
    layOut();
    makeMenus();
    makeStatusBar();
    connectSession();
    connect(m_tabs, &QTabWidget::currentChanged, this, &MainWindow::showPage);
    connect(m_run, &QPushButton::clicked, this, [this] { start(&Session::run); });
    connect(m_timings, &TimingsPanel::compareRequested, this, [this] { start(&Session::compare); });
    connect(m_axes, &AxesTable::gridChanged, this, &MainWindow::showGrid);
    connect(m_datasetPanel, &DatasetPanel::gridChanged, this, &MainWindow::showGrid);
    connect(m_roles, &OptionForm::changed, this, &MainWindow::showRoles);
    for (AnalysisPage* each : m_pages) {
        connect(each->options(), &OptionForm::changed, this, &MainWindow::showPreview);
        connect(each, &AnalysisPage::detailRequested, this, [this, each](const Request& detail) {
            if (m_session.isBusy() && !m_showingDetail)
                return;
            m_showingDetail = true;
            m_session.detail(m_dataset, detail, [each](const Result& result) { each->showDetail(result); });
        });
    }
    showPage();
}

void MainWindow::layOut()
{
    m_tabs->setObjectName("tabs");
    (new QVBoxLayout(m_pageOptions))->setContentsMargins({});
    for (AnalysisPage* page : m_pages) {
        m_tabs->addTab(page, page->title());
        m_pageOptions->layout()->addWidget(page->options());
    }
    m_message->setStyleSheet("background: #fdecea; color: #8a1c13; border: 1px solid #f2b8b2; padding: 6px");
    m_message->hide();
    setCentralWidget(new QWidget);
    auto* centre = new QVBoxLayout(centralWidget());
    centre->setContentsMargins(0, 4, 0, 0);
    centre->addWidget(m_message);
    centre->addWidget(m_tabs, 1);

    QDockWidget* dataset = dock("Dataset", m_datasetPanel);
    QDockWidget* settings = dock("Settings", makeSettings());
    QDockWidget* timings = dock("Timings", m_timings);
    addDockWidget(Qt::LeftDockWidgetArea, dataset);
    addDockWidget(Qt::RightDockWidgetArea, settings);
    addDockWidget(Qt::BottomDockWidgetArea, timings);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    resize(1366, 740);
    resizeDocks({dataset, settings}, {250, 365}, Qt::Horizontal);
    resizeDocks({timings}, {150}, Qt::Vertical);
}

QWidget* MainWindow::makeSettings()
{
    m_roles->addText("axes", "Axis roles", "from the file; or such as time,z,y,x");
    m_roles->addText("library", "Own quantities", "a file of name = formula lines");
    m_common->addChoice("weights", "Weights", {"auto", "none"}, true);
    m_common->addChoice("walls", "Wall faces", {"full", "half"});
    m_common->addText("mask", "Mask", "a field or a condition");
    m_common->addText("where", "Where", "such as w' > 0");
    m_common->addText("primes-about", "Primes about", "the averaged axes");
    m_common->addChoice("device", "Device", {"auto"});
    m_run->setObjectName("run");
    m_run->setMinimumHeight(32);

    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidget(new QWidget);
    auto* controls = new QVBoxLayout(scroller->widget());
    controls->setContentsMargins({});
    controls->setSpacing(10);
    for (QWidget* part : std::initializer_list<QWidget*>{m_axes, m_roles, m_pageOptions, m_common})
        controls->addWidget(part);
    controls->addStretch(1);
    auto* settings = new QWidget;
    auto* layout = new QVBoxLayout(settings);
    layout->addWidget(scroller);
    layout->addWidget(m_run);
    return settings;
}

void MainWindow::makeMenus()
{
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("&Open…", QKeySequence::Open, this, &MainWindow::chooseFiles);
    file->addAction("Open the &Demo", this, [this] { open({}); });
    file->addAction("&Export…", QKeySequence("Ctrl+E"), this, &MainWindow::chooseExport);
    file->addSeparator();
    file->addAction("&Quit", QKeySequence::Quit, this, &QWidget::close);
    QMenu* analysis = menuBar()->addMenu("&Analysis");
    analysis->addAction("&Run", QKeySequence("Ctrl+R"), m_run, &QPushButton::click);
    analysis->addAction("Compare &Devices", QKeySequence("Ctrl+Shift+R"), this, [this] { start(&Session::compare); });
    analysis->addAction("Copy as &Command", this, [this] {
        QApplication::clipboard()->setText(qt(commandLine({request(), page().figureControls()->settings()})));
    });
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
        part->setFixedHeight(20);
        part->hide();
        connect(&m_session, &Session::busyChanged, part, &QWidget::setVisible);
    }
    statusBar()->setFixedHeight(26);
    connect(&m_session, &Session::busyChanged, progress, [progress] { progress->setRange(0, 0); });
    connect(&m_session, &Session::progressed, progress, [progress](double fraction) {
        progress->setRange(0, fraction > 0 ? 100 : 0);
        progress->setValue(qRound(100 * fraction));
    });
    connect(cancel, &QPushButton::clicked, this, [this] {
        m_session.cancel();
        statusBar()->showMessage("Cancelled.", 5000);
    });
}

void MainWindow::connectSession()
{
    connect(&m_session, &Session::opened, this, &MainWindow::showDataset);
    connect(&m_session, &Session::failed, this, &MainWindow::showMessage);
    connect(&m_session, &Session::compared, m_timings, &TimingsPanel::showComparison);
    connect(&m_session, &Session::finished, this,
            [this](const Request& request, const std::shared_ptr<const Result>& result) {
                m_pages[static_cast<std::size_t>(request.analysis)]->setResult(request, result);
                m_timings->showRun(*result);
            });
}

AnalysisPage& MainWindow::page() const
{
    return *m_pages[m_tabs->currentIndex()];
}

Request MainWindow::request() const
{
    Request request{.analysis = page().analysis(), .files = m_files};
    m_datasetPanel->fill(request);
    m_axes->fill(request);
    m_roles->fill(request);
    m_common->fill(request);
    page().fill(request);
    return request;
}

void MainWindow::open(const Names& files)
{
    showMessage({});
    if (files.size() > 1)
        m_tabs->setCurrentIndex(static_cast<int>(Analysis::Fmap));
    m_showingDetail = false;
    m_session.open({.analysis = page().analysis(), .files = files});
}

void MainWindow::showDataset(const Request& request, const Dataset& dataset, const QStringList& devices)
{
    m_files = request.files;
    m_dataset = dataset;
    m_shownRoles.clear();
    setWindowTitle(qt(std::filesystem::path(dataset.name).filename().string()) + " – Halocline");
    m_roles->setSettings({});
    m_common->setChoices("device", devices);
    m_common->setSettings({{"device", setting(m_common->settings(), "device")}});
    m_axes->setDataset(dataset);
    for (AnalysisPage* each : m_pages)
        each->setDataset(dataset);
    m_datasetPanel->setDataset(dataset, offeredQuantities(dataset, {}));
    if (m_files.empty() && page().analysis() == Analysis::Profile) {
        m_datasetPanel->setQuantities({"T", "w'T'", "tke"});
        start(&Session::run);
    }
}

void MainWindow::showPage()
{
    m_run->setText(page().title());
    for (AnalysisPage* each : m_pages)
        each->options()->setVisible(each == &page());
    showPreview();
}

void MainWindow::showPreview()
{
    if (!m_dataset.variables.empty())
        page().preview(m_dataset, request());
}

void MainWindow::showRoles()
{
    const OptionForm::Settings typed = m_roles->settings();
    const auto changed = [&](const char* name) {
        return setting(typed, name) != setting(m_shownRoles, name) && !m_dataset.variables.empty();
    };
    try {
        if (changed("axes"))
            m_axes->setDataset(withOverrides(m_dataset, {.axes = setting(typed, "axes")}));
        if (changed("library")) {
            const Request before = request();
            m_datasetPanel->setDataset(m_dataset, offeredQuantities(m_dataset, before));
            m_datasetPanel->setQuantities(before.quantities);
        }
        m_shownRoles = typed;
        showGrid();
    } catch (const Error& error) {
        showMessage(qt(error.what()));
    }
}

void MainWindow::showGrid()
{
    try {
        m_datasetPanel->showOverridden(withOverrides(m_dataset, request()));
        showMessage({});
    } catch (const Error& error) {
        showMessage(qt(error.what()));
    }
}

void MainWindow::showMessage(const QString& message)
{
    m_message->setText(message);
    m_message->setVisible(!message.isEmpty());
}

void MainWindow::start(void (Session::*action)(const Dataset&, const Request&))
{
    if (m_dataset.variables.empty())
        return showMessage("Open a file first.");
    if (request().quantities.empty())
        return showMessage("Tick at least one quantity.");
    if (takesOption(page().analysis(), "along") && request().along.empty())
        return showMessage("Set the Use of at least one axis to FFT.");
    showMessage({});
    m_showingDetail = false;
    (m_session.*action)(m_dataset, request());
}

void MainWindow::exportTo(const QString& path)
{
    try {
        if (!page().result())
            throw Error("There is nothing to export yet. Click {} first.", page().title().toStdString());
        const Names paths{path.toStdString()};
        const Figure shown = page().view()->figure();
        checkOutputs(paths, page().request());
        writeOutputs(paths, *page().result(), {page().request(), page().figureControls()->settings()},
                     shown.panels.empty() ? std::nullopt : std::optional(shown));
        showMessage({});
        statusBar()->showMessage("Wrote " + path, 8000);
    } catch (const std::exception& error) {
        showMessage(qt(error.what()));
    }
}

void MainWindow::chooseFiles()
{
    Names files;
    for (const QString& file : QFileDialog::getOpenFileNames(this, "Open"))
        files.push_back(file.toStdString());
    if (!files.empty())
        open(files);
}

void MainWindow::chooseExport()
{
    QFileDialog dialog(this, "Export", {},
                       "PNG figure (*.png);;SVG figure (*.svg);;PDF figure (*.pdf);;CSV table (*.csv);;NetCDF "
                       "(*.nc);;NumPy array (*.npy);;NIfTI image (*.nii.gz);;Recipe (*.json)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("png");
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1)); });
    if (dialog.exec() == QDialog::Accepted)
        exportTo(dialog.selectedFiles().first());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    event->setAccepted(!localFiles(*event->mimeData()).empty());
}

void MainWindow::dropEvent(QDropEvent* event)
{
    open(localFiles(*event->mimeData()));
}

} // namespace halocline
