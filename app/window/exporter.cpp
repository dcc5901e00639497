#include "app/window/exporter.h"

#include "app/window/main_window.h"
#include "compute/analysis/analyses.h"
#include "widgets/panels/scene_pane.h"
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
constexpr auto everyMap = "all, each in a file of its own";
const QString recipe = "Recipe (*.json)";

/// The arrays of an F map, with the one on the screen first.
QStringList mapsOf(const Result& result, const Recipe& shown)
{
    Names maps;
    if (shown.figure.contains("threshold"))
        maps.push_back(nameOf(Statistic::Thresholded));
    if (shown.request.map.isGiven())
        addOnce(maps, nameOf(*shown.request.map));
    addOnce(maps, nameOf(mainStatistic(result)));
    for (const Variable& map : result.variables)
        addOnce(maps, nameOf(map.statistic));
    maps.emplace_back(everyMap);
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

AnalysisPage& Exporter::page() const
{
    return m_window.page();
}

QString Exporter::chooseOutput(const QString& title, const QString& filters, const QString& subject)
{
    const QFileInfo input(m_workspace.opened().files.empty() ? "demo"
                                                             : QDir::cleanPath(qt(m_workspace.opened().files[0])));
    QFileDialog dialog(QApplication::activeWindow(), title, m_folder.isEmpty() ? input.absolutePath() : m_folder,
                       filters);
    const auto follow
        = [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1)); };
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.selectFile(input.baseName() + "-" + subject);
    follow(dialog.selectedNameFilter());
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, follow);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    m_folder = QFileInfo(dialog.selectedFiles().first()).absolutePath();
    return dialog.selectedFiles().first();
}

void Exporter::reportWritten(const QString& path)
{
    m_window.statusBar()->showMessage("Wrote " + path, 8000);
}

Recipe Exporter::shownRecipe() const
{
    if (!page().result())
        throw Error("There is nothing to export yet. Click {} first.", page().title().toStdString());
    return {page().request(), page().figureSettings()};
}

void Exporter::exportTo(const QString& path, const std::string& map)
{
    m_workspace.attempt([&] {
        Recipe shown = shownRecipe();
        if (!map.empty())
            shown.request.map = map;
        const Outputs outputs{{path.toStdString()}};
        checkOutputs(outputs, shown);
        // Held here, since a run that ends meanwhile replaces the page's result.
        const std::shared_ptr<const Result> result = page().result();
        if (outputs.include(OutputKind::Figure)) {
            const FigureOptions options = page().drawingOptions();
            const Figure seen = page().view()->figure();
            const Figure figure = seen.panels.empty() ? figureOf(*result, options) : seen;
            writeOutputs(outputs, *result, shown,
                         [&](OutputFile& file) { exportFigure(figure, options, recipeText(shown, {}), file); });
        } else {
            m_window.statusBar()->showMessage("Writing " + path + "…");
            const auto clear = qScopeGuard([this] { m_window.statusBar()->clearMessage(); });
            writeInBackground([&] { writeOutputs(outputs, *result, shown); });
        }
        reportWritten(path);
    });
}

void Exporter::chooseExport()
{
    const QString numbers = table + ";;NetCDF (*.nc);;NumPy array (*.npy);;NIfTI image (*.nii.gz);;";
    const QString filters = figures + ";;" + (page().analysis() == Analysis::Field ? "" : numbers) + recipe;
    m_workspace.attempt([&] {
        const Recipe shown = shownRecipe();
        const QString path = chooseOutput("Export", filters, qt(nameOf(page().analysis())));
        bool accepted = !path.isEmpty();
        const bool asks
            = accepted && page().analysis() == Analysis::Fmap && kindOf(path.toStdString()) == OutputKind::Array;
        const QString map
            = asks ? QInputDialog::getItem(&m_window, "Export",
                                           "This format holds one map. “thresholded” is F or t where it passes.",
                                           mapsOf(*page().result(), shown), 0, false, &accepted)
                   : QString();
        const QFileInfo name(path);
        if (accepted && map == everyMap)
            exportTo(name.path() + "/" + name.baseName() + "_{map}." + name.completeSuffix());
        else if (accepted)
            exportTo(path, map.toStdString());
    });
}

void Exporter::choosePeaksFile()
{
    chooseTableFile("peaks", &Report::peaks, &Outputs::peaks);
}

void Exporter::chooseClustersFile()
{
    chooseTableFile("clusters", &Report::clusters, &Outputs::clusters);
}

void Exporter::chooseTableFile(const QString& subject, std::optional<Dataset> Report::* source,
                               std::string Outputs::* target)
{
    m_workspace.attempt([&] {
        const Recipe shown = shownRecipe();
        if (!(page().result()->report.*source))
            throw Error("This result has no {}. They come from an F map{}.", subject.toStdString(),
                        source == &Report::clusters ? " with --cluster" : "");
        const QString path = chooseOutput("Export " + subject, table, subject);
        if (path.isEmpty())
            return;
        Outputs outputs;
        outputs.*target = path.toStdString();
        checkOutputs(outputs, shown);
        writeOutputs(outputs, *page().result(), shown);
        reportWritten(path);
    });
}

/// Of the controls, so that long work can be saved here and run elsewhere.
void Exporter::chooseRecipeFile()
{
    m_workspace.attempt([this] {
        if (!m_workspace.hasDataset())
            throw Error("Open a file first.");
        const QString path = chooseOutput("Save recipe", recipe, qt(nameOf(page().analysis())));
        if (path.isEmpty())
            return;
        if (!path.endsWith(".json", Qt::CaseInsensitive))
            throw UsageError("The name of a recipe must end in .json.");
        checkOutputs({{path.toStdString()}}, {m_window.request()});
        writeOutputs({{path.toStdString()}}, {}, {m_window.request(), page().figureSettings()});
        reportWritten(path);
    });
}

void Exporter::exportScene(const QString& path)
{
    if (!page().scenePane())
        throw Error("Only the Field and F map tabs have a 3D view.");
    if (!path.endsWith(".png", Qt::CaseInsensitive))
        throw UsageError("The 3D view is saved as PNG, so its name must end in .png.");
    checkOutputs({{path.toStdString()}}, {m_window.request()});
    OutputFile file(path.toStdString());
    const Figure figure = page().view()->figure();
    exportImage(withColourBar(page().scenePane()->picture(), figure), recipeText(shownRecipe(), {}), file);
    file.commit();
    reportWritten(path);
}

void Exporter::chooseSceneFile()
{
    if (const QString path = chooseOutput("Export the 3D view", png, "3d"); !path.isEmpty())
        m_workspace.attempt([&] { exportScene(path); });
}

QString Exporter::chooseFrames()
{
    return chooseOutput("Export frames as NAME-0000, NAME-0001 …", figures, "frame");
}

/// The 3D view, where it has the whole tab.
void Exporter::exportFrame(const QString& path, int number)
{
    const QFileInfo name(path);
    const QString numbered
        = name.path() + "/" + name.completeBaseName() + QString("-%1.").arg(number, 4, 10, QChar('0')) + name.suffix();
    if (page().view()->showsCompanionAlone())
        m_workspace.attempt([&] { exportScene(numbered); });
    else
        exportTo(numbered);
}

void Exporter::chooseTimingsFile(const Dataset& numbers, const Figure& figure)
{
    const QString path = chooseOutput("Export timings", table + ";;" + figures, "timings");
    m_workspace.attempt([&] {
        if (path.isEmpty())
            return;
        const std::string name = path.toStdString();
        const bool isTable = lowerCase(name).ends_with(".csv");
        checkOutputs({{name}}, {{.files = inputPaths(m_window.request())}});
        if (!isTable && kindOf(name) != OutputKind::Figure)
            throw UsageError("Timings are written as .csv, .png, .svg or .pdf.");
        // With no recipe, since none would give the same times.
        OutputFile file(name);
        if (isTable)
            file.stream([&](std::ostream& out) { writeTable(numbers, out); });
        else
            exportFigure(figure, {}, {}, file);
        file.commit();
        reportWritten(path);
    });
}

void Exporter::copyFigure()
{
    m_workspace.attempt([this] {
        const FigureOptions options = parseFigureOptions(shownRecipe().figure, page().analysis());
        const Figure figure = page().view()->figure();
        if (figure.panels.empty())
            throw Error("There is no figure to copy.");
        QApplication::clipboard()->setImage(page().view()->showsCompanionAlone()
                                                ? withColourBar(page().scenePane()->picture(), figure)
                                                : figureImage(figure, options));
        m_window.statusBar()->showMessage("The figure is on the clipboard.", 5000);
    });
}

void Exporter::copyCommand()
{
    Recipe asked{m_window.request(), page().figureSettings()};
    changePaths(asked.request, [](const std::string& path) { return std::filesystem::absolute(path); });
    const bool drawsOnly = asked.request.analysis == Analysis::Field;
    QApplication::clipboard()->setText(qt(commandLine(asked) + (drawsOnly ? " -o field.png" : "")));
    m_window.statusBar()->showMessage("The command is on the clipboard.", 5000);
}

} // namespace halocline
