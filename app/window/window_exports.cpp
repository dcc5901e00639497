#include "app/outputs.h"
#include "app/window/main_window.h"
#include "compute/analysis/analyses.h"
#include "compute/io/write/csv_writer.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/panels/time_bar.h"
#include "widgets/plot/figure_export.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/scene_picture.h"

#include <QInputDialog>
#include <QtWidgets>

#include <future>

namespace halocline {
namespace {

const QString png = "PNG figure (*.png)";
const QString figures = png + ";;SVG figure (*.svg);;PDF figure (*.pdf)";
const QString table = "CSV table (*.csv)";
const QString recipe = "Recipe (*.json)";

/// The arrays of an F map, with the one on the screen first.
QStringList mapsOf(const Result& result, const Recipe& shown)
{
    Names maps;
    if (shown.figure.contains("threshold"))
        maps.emplace_back(thresholdedMapName);
    if (!shown.request.map.empty())
        addOnce(maps, shown.request.map);
    for (const Column& column : result.columns)
        addOnce(maps, column.name);
    return qt(maps);
}

/// The window goes on drawing meanwhile, but takes no input, which could start another export.
void writeInBackground(const std::function<void()>& write)
{
    QEventLoop loop;
    std::future<void> writing = std::async(std::launch::async, [&] {
        const auto wake = qScopeGuard([&] { QMetaObject::invokeMethod(&loop, "quit", Qt::QueuedConnection); });
        write();
    });
    QApplication::setOverrideCursor(Qt::WaitCursor);
    loop.exec(QEventLoop::ExcludeUserInputEvents);
    QApplication::restoreOverrideCursor();
    writing.get();
}

} // namespace

QString MainWindow::chooseOutput(const QString& title, const QString& filters, const QString& subject)
{
    const QFileInfo input(m_opened.files.empty() ? "demo" : QDir::cleanPath(qt(m_opened.files[0])));
    QFileDialog dialog(QApplication::activeWindow(), title,
                       m_outputFolder.isEmpty() ? input.absolutePath() : m_outputFolder, filters);
    const auto follow
        = [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1)); };
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.selectFile(input.baseName() + "-" + subject);
    follow(dialog.selectedNameFilter());
    connect(&dialog, &QFileDialog::filterSelected, &dialog, follow);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    m_outputFolder = QFileInfo(dialog.selectedFiles().first()).absolutePath();
    return dialog.selectedFiles().first();
}

void MainWindow::reportWritten(const QString& path)
{
    statusBar()->showMessage("Wrote " + path, 8000);
}

Recipe MainWindow::shownRecipe() const
{
    if (!page().result())
        throw Error("There is nothing to export yet. Click {} first.", page().title().toStdString());
    return {page().request(), page().figureSettings()};
}

void MainWindow::exportTo(const QString& path, const std::string& map)
{
    attempt([&] {
        Recipe shown = shownRecipe();
        shown.request.map = map.empty() ? shown.request.map : map;
        const Names paths{path.toStdString()};
        const Figure figure = page().view()->figure();
        checkOutputs(paths, shown.request);
        // Held here, since a run that ends meanwhile replaces the page's result.
        const std::shared_ptr<const Result> result = page().result();
        if (isFigurePath(paths[0])) {
            writeOutputs(paths, *result, shown, figure.panels.empty() ? std::nullopt : std::optional(figure));
        } else {
            statusBar()->showMessage("Writing " + path + "…");
            const auto clear = qScopeGuard([this] { statusBar()->clearMessage(); });
            writeInBackground([&] { writeOutputs(paths, *result, shown); });
        }
        reportWritten(path);
    });
}

void MainWindow::chooseExport()
{
    const QString numbers = table + ";;NetCDF (*.nc);;NumPy array (*.npy);;NIfTI image (*.nii.gz);;";
    const QString filters = figures + ";;" + (page().analysis() == Analysis::Field ? "" : numbers) + recipe;
    attempt([&] {
        const Recipe shown = shownRecipe();
        const QString path = chooseOutput("Export", filters, qt(nameOf(page().analysis())));
        bool accepted = !path.isEmpty();
        const bool asks = accepted && page().analysis() == Analysis::Fmap && isArrayPath(path.toStdString());
        const QString map = asks ? QInputDialog::getItem(
                                       this, "Export", "This format holds one map. “thresholded” is F where it passes.",
                                       mapsOf(*page().result(), shown), 0, false, &accepted)
                                 : QString();
        if (accepted)
            exportTo(path, map.toStdString());
    });
}

void MainWindow::choosePeaksFile()
{
    attempt([this] {
        const Recipe shown = shownRecipe();
        if (!page().result()->peaks)
            throw Error("Only an F map has peaks.");
        const QString path = chooseOutput("Export peaks", table, "peaks");
        if (path.isEmpty())
            return;
        checkOutputs({path.toStdString()}, shown.request);
        writeOutputs({}, *page().result(), shown, {}, path.toStdString());
        reportWritten(path);
    });
}

/// Of the controls, so that long work can be saved here and run elsewhere.
void MainWindow::chooseRecipeFile()
{
    attempt([this] {
        if (m_dataset.variables.empty())
            throw Error("Open a file first.");
        const QString path = chooseOutput("Save recipe", recipe, qt(nameOf(page().analysis())));
        if (path.isEmpty())
            return;
        if (!path.endsWith(".json", Qt::CaseInsensitive))
            throw UsageError("The name of a recipe must end in .json.");
        checkOutputs({path.toStdString()}, request());
        writeOutputs({path.toStdString()}, {}, {request(), page().figureSettings()});
        reportWritten(path);
    });
}

void MainWindow::exportScene(const QString& path)
{
    if (!page().scenePane())
        throw Error("Only the Field and F map tabs have a 3D view.");
    if (!path.endsWith(".png", Qt::CaseInsensitive))
        throw UsageError("The 3D view is saved as PNG, so its name must end in .png.");
    checkOutputs({path.toStdString()}, request());
    OutputFile file(path.toStdString());
    const Figure figure = page().view()->figure();
    exportImage(withColourBar(page().scenePane()->picture(), figure), recipeText(shownRecipe(), {}), file);
    file.commit();
    reportWritten(path);
}

void MainWindow::chooseSceneFile()
{
    if (const QString path = chooseOutput("Export the 3D view", png, "3d"); !path.isEmpty())
        attempt([&] { exportScene(path); });
}

void MainWindow::chooseFrames()
{
    if (m_timeBar->isHidden())
        return showMessage("Playback needs a dataset with several times.");
    m_timeBar->setPlaying(false);
    m_framesPath = chooseOutput("Export frames as NAME-0000, NAME-0001 …", figures, "frame");
    m_timeBar->setPlaying(!m_framesPath.isEmpty());
}

/// The 3D view, where it has the whole tab.
void MainWindow::exportFrame()
{
    const QFileInfo name(m_framesPath);
    const QString path = name.path() + "/" + name.completeBaseName()
                         + QString("-%1.").arg(m_timeBar->position(), 4, 10, QChar('0')) + name.suffix();
    if (page().view()->showsCompanionAlone())
        exportScene(path);
    else
        exportTo(path);
}

void MainWindow::exportTimings(const Result& numbers, const Figure& figure)
{
    const QString path = chooseOutput("Export timings", table + ";;" + figures, "timings");
    attempt([&] {
        if (path.isEmpty())
            return;
        const std::string name = path.toStdString();
        const bool isTable = lowerCase(name).ends_with(".csv");
        checkOutputs({name}, {.files = inputPaths(request())});
        if (!isTable && !isFigurePath(name))
            throw UsageError("Timings are written as .csv, .png, .svg or .pdf.");
        // With no recipe, since none would give the same times.
        OutputFile file(name);
        if (isTable)
            file.stream([&](std::ostream& out) { writeCsv(numbers, out); });
        else
            exportFigure(figure, {}, {}, file);
        file.commit();
        reportWritten(path);
    });
}

void MainWindow::copyFigure()
{
    attempt([this] {
        const FigureSettings settings = shownRecipe().figure;
        const Figure figure = page().view()->figure();
        if (figure.panels.empty())
            throw Error("There is no figure to copy.");
        QApplication::clipboard()->setImage(page().view()->showsCompanionAlone()
                                                ? withColourBar(page().scenePane()->picture(), figure)
                                                : figureImage(figure, settings));
        statusBar()->showMessage("The figure is on the clipboard.", 5000);
    });
}

} // namespace halocline
