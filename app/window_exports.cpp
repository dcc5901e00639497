#include "app/main_window.h"
#include "app/outputs.h"
#include "compute/formats/csv_writer.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/panels/time_bar.h"
#include "widgets/plot/figure_export.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/scene_picture.h"

#include <QtWidgets>

namespace halocline {
namespace {

const QString png = "PNG figure (*.png)";
const QString figures = png + ";;SVG figure (*.svg);;PDF figure (*.pdf)";
const QString table = "CSV table (*.csv)";
const QString recipe = "Recipe (*.json)";

/// Empty if the user cancels. A name with no suffix gets that of the chosen filter.
QString chooseOutput(QWidget* parent, const QString& title, const QString& filters)
{
    QFileDialog dialog(parent, title, {}, filters);
    const auto follow
        = [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1)); };
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    follow(dialog.selectedNameFilter());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, follow);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().first() : QString();
}

} // namespace

Recipe MainWindow::shownRecipe() const
{
    if (!page().result())
        throw Error("There is nothing to export yet. Click {} first.", page().title().toStdString());
    return {page().request(), page().figureSettings()};
}

void MainWindow::exportTo(const QString& path)
{
    attempt([&] {
        const Recipe shown = shownRecipe();
        const Names paths{path.toStdString()};
        const Figure figure = page().view()->figure();
        checkOutputs(paths, shown.request);
        writeOutputs(paths, *page().result(), shown, figure.panels.empty() ? std::nullopt : std::optional(figure));
        statusBar()->showMessage("Wrote " + path, 8000);
    });
}

void MainWindow::chooseExport()
{
    const QString numbers = table + ";;NetCDF (*.nc);;NumPy array (*.npy);;NIfTI image (*.nii.gz);;";
    const QString filters = figures + ";;" + (page().analysis() == Analysis::Field ? "" : numbers) + recipe;
    if (const QString path = chooseOutput(this, "Export", filters); !path.isEmpty())
        exportTo(path);
}

/// Of the controls, so that long work can be saved here and run elsewhere.
void MainWindow::chooseRecipeFile()
{
    attempt([this] {
        if (m_dataset.variables.empty())
            throw Error("Open a file first.");
        const QString path = chooseOutput(this, "Save recipe", recipe);
        if (path.isEmpty())
            return;
        if (!path.endsWith(".json", Qt::CaseInsensitive))
            throw UsageError("The name of a recipe must end in .json.");
        checkOutputs({path.toStdString()}, request());
        writeOutputs({path.toStdString()}, {}, {request(), page().figureSettings()});
        statusBar()->showMessage("Wrote " + path, 8000);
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
    statusBar()->showMessage("Wrote " + path, 8000);
}

void MainWindow::chooseSceneFile()
{
    if (const QString path = chooseOutput(this, "Export the 3D view", png); !path.isEmpty())
        attempt([&] { exportScene(path); });
}

void MainWindow::chooseFrames()
{
    if (m_timeBar->isHidden())
        return showMessage("Playback needs a dataset with several times.");
    m_timeBar->setPlaying(false);
    m_framesPath = chooseOutput(this, "Export frames as NAME-0000, NAME-0001 …", figures);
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
    const QString path = chooseOutput(QApplication::activeWindow(), "Export timings", table + ";;" + figures);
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
        statusBar()->showMessage("Wrote " + path, 8000);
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
