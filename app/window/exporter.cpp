#include "app/window/exporter.h"

#include "app/window/main_window.h"
#include "compute/analysis/analyses.h"
#include "widgets/figure/exhibit_figure.h"
#include "widgets/pages/composed_page.h"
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

/// The file dialog asks only about the name that was typed, and not about those that are made from it.
bool mayReplaceSeries(const QDir& folder, const QString& start, const QString& end)
{
    QStringList names = folder.entryList(QDir::Files);
    names.removeIf([&](const QString& name) { return !name.startsWith(start) || !name.endsWith(end); });
    if (names.empty())
        return true;
    QMessageBox box(QMessageBox::Question, "Export", "Replace " + names[0] + " and any others of its series?",
                    QMessageBox::Yes | QMessageBox::No, QApplication::activeWindow());
    box.setTextFormat(Qt::PlainText);
    return box.exec() == QMessageBox::Yes;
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

const Patience keepingWindowAlive{[] { QApplication::processEvents(QEventLoop::ExcludeUserInputEvents); },
                                  writeInBackground};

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
    if (m_window.showsComposedPage()) {
        const std::vector<Exhibit>& parts = m_window.composedPage().parts();
        if (parts.empty())
            throw Error("The page is empty. Show a figure on another tab, and click Add to Page.");
        return {.request = parts[0].request, .page = recipesOf(parts), .pageFigure = m_window.tab().figureSettings()};
    }
    if (!page().result())
        throw Error("There is nothing to export yet. Click {} first.", page().title().toStdString());
    Recipe shown = recipeOf(page().exhibit());
    shown.scene = page().sceneSettings();
    return shown;
}

Figure Exporter::shownFigure() const
{
    if (!m_window.tab().view()->plots().empty())
        return m_window.tab().view()->figure();
    // The view is empty after a fault, which this meets again.
    return m_window.showsComposedPage() ? figureOfPage(m_window.composedPage().parts(), m_window.tab().figureSettings())
                                        : figureOf(page().exhibit());
}

QString Exporter::subject() const
{
    return m_window.showsComposedPage() ? "page" : qt(nameOf(page().analysis()));
}

void Exporter::writeFigure(const Outputs& outputs, const Recipe& shown)
{
    const FigureOptions options = m_window.tab().drawingOptions();
    const Figure figure = shownFigure();
    writeOutputs(outputs, {}, shown, [&](OutputFile& file) {
        exportFigure(figure, options, recipeText(shown, {}), file, keepingWindowAlive);
    });
}

void Exporter::writeNumbers(const Outputs& outputs, const Recipe& shown)
{
    // Copies, since a run that ends meanwhile replaces the page's result.
    const bool isOfPage = !shown.page.empty() && !outputs.include(OutputKind::Recipe);
    Result result;
    Result everyCurve = isOfPage ? numbersOfPage(m_window.composedPage().parts()) : Result();
    if (shown.page.empty()) {
        result = *page().result();
        everyCurve = withPins(page().exhibit());
    }
    writeInBackground([&] { writeOutputs(outputs, result, shown, {}, &everyCurve); });
}

void Exporter::exportTo(const QString& path, const std::string& map)
{
    m_workspace.attempt([&] {
        Recipe shown = shownRecipe();
        if (!map.empty())
            shown.request.map = map;
        const Outputs outputs{{path.toStdString()}};
        checkOutputs(outputs, shown);
        m_window.statusBar()->showMessage("Writing " + path + "…");
        auto clear = qScopeGuard([this] { m_window.statusBar()->clearMessage(); });
        if (outputs.include(OutputKind::Figure))
            writeFigure(outputs, shown);
        else
            writeNumbers(outputs, shown);
        clear.dismiss();
        const Names notes = notesOnNumbers(outputs, {.request = shown.request, .pins = shown.pins});
        reportWritten(notes.empty() ? path : path + ". " + qt(join(notes, " ")));
    });
}

void Exporter::chooseExport()
{
    const QString numbers = table + ";;NetCDF (*.nc);;NumPy array (*.npy);;NIfTI image (*.nii.gz);;";
    const QString ofTab = page().analysis() == Analysis::Field ? "" : numbers;
    const QString filters = figures + ";;" + (m_window.showsComposedPage() ? table + ";;" : ofTab) + recipe;
    m_workspace.attempt([&] {
        const Recipe shown = shownRecipe();
        const QString path = chooseOutput("Export", filters, subject());
        bool accepted = !path.isEmpty();
        const bool asks = accepted && shown.page.empty() && page().analysis() == Analysis::Fmap
                          && kindOf(path.toStdString()) == OutputKind::Array;
        const QString map
            = asks ? QInputDialog::getItem(&m_window, "Export",
                                           "This format holds one map. “thresholded” is F or t where it passes.",
                                           mapsOf(*page().result(), shown), 0, false, &accepted)
                   : QString();
        const QFileInfo name(path);
        if (accepted && map != everyMap)
            exportTo(path, map.toStdString());
        else if (accepted && mayReplaceSeries(name.dir(), name.baseName() + "_", "." + name.completeSuffix()))
            exportTo(name.path() + "/" + name.baseName() + "_{map}." + name.completeSuffix());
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
        if (!shown.page.empty() || !(page().result()->report.*source))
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
        const QString path = chooseOutput("Save recipe", recipe, subject());
        if (path.isEmpty())
            return;
        if (!path.endsWith(".json", Qt::CaseInsensitive))
            throw UsageError("The name of a recipe must end in .json.");
        checkOutputs({{path.toStdString()}}, m_window.recipe());
        writeOutputs({{path.toStdString()}}, {}, m_window.recipe());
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
    const QImage image = withColourBar(page().scenePane()->picture(), page().view()->figure());
    writeInBackground([&, text = recipeText(shownRecipe(), {})] { exportImage(image, text, file); });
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
    const QString path = chooseOutput("Export frames as NAME-0000, NAME-0001 …", figures, "frame");
    const QFileInfo name(path);
    return !path.isEmpty() && mayReplaceSeries(name.dir(), name.completeBaseName() + "-0", "." + name.suffix())
               ? path
               : QString();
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
        const bool isScene = shownRecipe().page.empty() && page().view()->showsCompanionAlone();
        const Figure figure = shownFigure();
        QApplication::clipboard()->setImage(
            isScene ? withColourBar(page().scenePane()->picture(), figure)
                    : figureImage(figure, m_window.tab().drawingOptions(), keepingWindowAlive));
        m_window.statusBar()->showMessage("The figure is on the clipboard.", 5000);
    });
}

void Exporter::copyCode(Language language)
{
    if (m_window.showsComposedPage())
        return m_workspace.setMessage(
            {"A page is no single command. Save its recipe, and give that to 'halocline run'."});
    Recipe asked{m_window.request(), page().figureSettings()};
    changePaths(asked.request, [](const std::string& path) { return std::filesystem::absolute(path); });
    const bool drawsOnly = asked.request.analysis == Analysis::Field;
    QApplication::clipboard()->setText(
        qt(language == Language::Python ? pythonCall(asked) : commandLine(asked) + (drawsOnly ? " -o field.png" : "")));
    m_window.statusBar()->showMessage("The command is on the clipboard.", 5000);
}

} // namespace halocline
