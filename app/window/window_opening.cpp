#include "app/window/main_window.h"
#include "app/window/preferences.h"
#include "compute/request/open_inputs.h"
#include "compute/service/explain.h"
#include "widgets/pages/welcome_page.h"
#include "widgets/panels/dataset_panel.h"
#include "widgets/panels/settings_panel.h"
#include "widgets/panels/time_bar.h"
#include "widgets/panels/timings_panel.h"
#include "widgets/plot/qt_text.h"

#include <QtWidgets>

namespace halocline {
namespace {

namespace fs = std::filesystem;

Names localFiles(const QMimeData& data)
{
    Names files;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            files.push_back(url.toLocalFile().toStdString());
    return files;
}

bool isRecipe(const Names& files)
{
    return files.size() == 1 && lowerCase(files[0]).ends_with(".json") && fs::path(files[0]).filename() != "zarr.json";
}

/// Empty if every input is there.
fs::path firstMissing(const Request& request)
{
    std::error_code unreadable;
    for (const std::string& path : inputPaths(request))
        if (!fs::exists(path, unreadable))
            return path;
    return {};
}

} // namespace

void MainWindow::open(const Names& files)
{
    attempt([&] {
        if (!isRecipe(files))
            return startOpening({.analysis = page().analysis(), .files = files});
        openRecipe(readRecipe(files[0]));
        preferences::addRecentFiles(files);
        m_welcome->setRecent(preferences::recentFiles());
    });
}

bool MainWindow::needsReopening(const Request& request) const
{
    return !m_dataset.geometry && !sameInputs(request, m_opened);
}

void MainWindow::startOpening(const Request& request, const std::optional<Recipe>& recipe)
{
    stop();
    m_awaited = recipe;
    m_locate->hide();
    m_errand = Errand::Asked;
    m_session.open(request);
}

void MainWindow::openRecipe(const Recipe& recipe)
{
    const fs::path missing = firstMissing(recipe.request);
    if (missing.empty())
        return startOpening(recipe.request, recipe);
    stop();
    m_awaited = recipe;
    showMessage(qt(fmt::format("The recipe needs {}, which is not there.", missing.string())));
    m_locate->show();
}

/// Other missing files of the same folder are looked for beside the one that was found.
void MainWindow::locateMissing()
{
    Recipe recipe = *m_awaited;
    const fs::path missing = firstMissing(recipe.request);
    const QString title = qt("Locate " + missing.filename().string());
    const bool isFolder = missing.extension() == ".zarr" || !missing.has_extension();
    const fs::path found
        = (isFolder ? QFileDialog::getExistingDirectory(this, title) : QFileDialog::getOpenFileName(this, title))
              .toStdString();
    if (found.empty())
        return;
    attempt([&] {
        changePaths(recipe.request, [&](const fs::path& path) {
            const fs::path beside = found.parent_path() / path.filename();
            return path == missing ? found : !fs::exists(path) && fs::exists(beside) ? beside : path;
        });
        openRecipe(recipe);
    });
}

void MainWindow::showDataset(const Request& request, const Dataset& dataset, const QStringList& devices)
{
    const std::optional<Recipe> recipe = std::exchange(m_awaited, {});
    const bool hadResult = page().result() != nullptr;
    m_opened = request;
    m_dataset = dataset;
    m_tried.reset();
    m_timings->clear();
    setWindowTitle(qt(fs::path(dataset.name).filename().string()) + " – Halocline");
    m_centre->setCurrentIndex(1);
    m_settings->setDataset(dataset, devices);
    for (AnalysisPage* each : m_pages)
        each->setDataset(dataset);
    m_datasetPanel->setDataset(dataset, offeredQuantities(dataset, {}));
    if (recipe)
        return attempt([&] { showRecipe(*recipe); });
    if (!request.files.empty() && request.rawShape.empty()) {
        preferences::addRecentFiles(request.files);
        m_welcome->setRecent(preferences::recentFiles());
    }
    showTab(!dataset.sampleFiles.empty() ? Analysis::Fmap : request.analysis);
    noteChange();
    if (page().analysis() != Analysis::Profile || (!request.files.empty() && !hadResult))
        return;
    if (request.files.empty())
        m_datasetPanel->setQuantities({"T", "w'T'", "tke"});
    start(&Session::run, request.files.empty() ? Errand::Asked : Errand::Following);
}

void MainWindow::showRecipe(const Recipe& recipe)
{
    const Request& wanted = recipe.request;
    showTab(wanted.analysis);
    m_settings->showRequest(wanted);
    m_datasetPanel->setDataset(m_dataset, offeredQuantities(m_dataset, wanted));
    m_datasetPanel->showRequest(wanted);
    // The preview lists a table's columns, and so comes before the choice among them.
    page().preview(m_dataset, wanted);
    page().options()->show(wanted);
    page().setFigureSettings(recipe.figure);
    noteChange();
    start(&Session::run);
}

void MainWindow::showLibrary()
{
    attempt([this] {
        Request before = request();
        before.analysis = Analysis::Profile;
        before.quantities = before.definitions = before.locations = {};
        m_datasetPanel->fill(before);
        m_datasetPanel->setDataset(m_dataset, offeredQuantities(m_dataset, before));
        m_datasetPanel->showRequest(before);
    });
}

void MainWindow::chooseFiles()
{
    Names files;
    for (const QString& file : QFileDialog::getOpenFileNames(this, "Open data or a recipe"))
        files.push_back(file.toStdString());
    if (!files.empty())
        open(files);
}

void MainWindow::chooseFolder()
{
    if (const QString folder = QFileDialog::getExistingDirectory(this, "Open a folder"); !folder.isEmpty())
        open({folder.toStdString()});
}

void MainWindow::chooseRawFile()
{
    Request raw{.analysis = page().analysis()};
    for (const QString& file : QFileDialog::getOpenFileNames(this, "Open raw binary"))
        raw.files.push_back(file.toStdString());
    QDialog dialog(this);
    dialog.setWindowTitle("Layout of the raw binary");
    auto* form = new OptionForm;
    form->addText("shape", "Shape", "such as 64,256,256");
    form->addText("type", "Type", "float32; or >f4 if big-endian");
    form->addChoice("order", "Order", {"C", "F"});
    form->addText("offset", "Header bytes", "0");
    form->show(m_opened);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    (new QVBoxLayout(&dialog))->addWidget(form);
    dialog.layout()->addWidget(buttons);
    dialog.setMinimumWidth(360);
    if (raw.files.empty() || dialog.exec() != QDialog::Accepted)
        return;
    form->fill(raw);
    attempt([&] { startOpening(raw); });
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
