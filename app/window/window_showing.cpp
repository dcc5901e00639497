#include "app/window/main_window.h"
#include "app/window/preferences.h"
#include "widgets/pages/composed_page.h"
#include "widgets/pages/field_page.h"
#include "widgets/pages/welcome_page.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/run_list.h"
#include "widgets/panels/timings_panel.h"
#include "widgets/plot/qt_text.h"

#include <QtWidgets>

namespace halocline {

void MainWindow::showTab(Analysis analysis)
{
    const auto found = std::ranges::find(m_pages, analysis, &AnalysisPage::analysis);
    if (found == m_pages.end())
        throw Error("The window has no tab for this analysis. Replay the recipe with 'halocline run'.");
    m_tabs->setCurrentWidget(*found);
}

void MainWindow::showPage()
{
    recordEdits();
    m_timeBar->setPlaying(false);
    for (QWidget* part : std::initializer_list<QWidget*>{m_runs, m_datasetPanel, m_settings, m_timeBar})
        part->setEnabled(!showsComposedPage());
    if (!showsComposedPage())
        m_page = static_cast<AnalysisPage*>(&tab());
    m_settings->runButton()->setText(page().title());
    for (AnalysisPage* each : m_pages)
        each->options()->setVisible(each == &page());
    m_settings->suit(page().analysis());
    noteConsequences();
    m_workspace.setRequest(request());
    if (!m_workspace.reopenIfNeeded())
        takeRequest();
}

void MainWindow::resetPanels(const Opened& opened, bool keepsResults)
{
    const Dataset& dataset = opened.dataset;
    setWindowTitle(qt(std::filesystem::path(dataset.name).filename().string()) + " – Halocline");
    m_centre->setCurrentIndex(1);
    m_settings->setDataset(dataset, opened.offer, qt(opened.devices));
    m_datasetPanel->setDataset(dataset, opened.readyMade);
    for (AnalysisPage* each : m_pages) {
        if (!keepsResults)
            each->reset();
        each->options()->adaptTo(opened.offer);
    }
    if (!keepsResults)
        m_timings->clear();
}

/// The choices stay if the dataset is like the last, as the next run of a model is.
void MainWindow::showDataset(const Opened& opened, Workspace::Opening why)
{
    using enum Workspace::Opening;
    recordEdits();
    Choices before = choices();
    const bool hadDataset = !m_history.isEmpty();
    const bool isDemo = opened.request.files.empty() && opened.request.runs.empty();
    const bool keeps = hadDataset && (why == Again || (why == Files && !isDemo)) && fitsDataset(before, opened.dataset);
    resetPanels(opened, keeps && why == Again);
    if (why != Again)
        m_runs->setDataset(opened.dataset, opened.request.files);
    before.runs = m_runs->state();
    if (keeps)
        restore(trimmedTo(opened.dataset, before));
    else if (why == Again)
        m_settings->restore({.common = before.settings.common, .levelsAreUsual = before.settings.levelsAreUsual});
    if (why == Files && !isDemo && !opened.request.rawShape.isGiven())
        remember(opened.request.files);
    if (why == Files)
        showFirstView(keeps);
    if (why == OfRecipe)
        m_workspace.attempt([&] { showRecipe(opened); });
    else
        showPage();
    m_recordSoon.stop();
    if (!keeps || why != Again)
        m_history.startAt(choices());
    recordEdits();
}

void MainWindow::showFirstView(bool keepsChoices)
{
    const Dataset& dataset = m_workspace.dataset();
    const QSignalBlocker quiet(m_tabs);
    if (m_workspace.opened().files.empty()) {
        showTab(Analysis::Profile);
        m_datasetPanel->setQuantities({"T", "w'T'", "tke"});
    } else if (!dataset.sampleFiles.empty()) {
        showTab(Analysis::Fmap);
    } else if (keepsChoices) {
        showTab(page().analysis());
    } else {
        const auto isLongInSpace = [](const Dimension& dim) { return dim.isMesh || (dim.isSpatial() && dim.size > 1); };
        const std::vector<Dimension>& dims = dataset.at(leadingField(dataset)).dims;
        const bool isMap
            = std::ranges::count_if(dims, isLongInSpace) > 1 || std::ranges::any_of(dims, &Dimension::isMesh);
        showTab(isMap ? Analysis::Field : Analysis::Profile);
    }
}

void MainWindow::showRecipe(const Opened& opened)
{
    const Recipe& recipe = opened.recipe.value();
    const Request& wanted = recipe.request;
    m_runs->showRequest(wanted);
    showTab(wanted.analysis);
    m_settings->showRequest(wanted);
    m_datasetPanel->showRequest(wanted);
    // The preview lists a table's columns, and so comes before the choice among them.
    page().preview(opened.dataset, wanted);
    page().options()->show(wanted);
    page().setFigureSettings(recipe.figure);
    page().setSceneSettings(recipe.scene);
    page().setPins(opened.pins);
    takeRequest();
    start(Workspace::Action::Run);
    if (opened.page.empty())
        return;
    m_composed->setParts({});
    m_composed->redraw();
    m_composed->setFigureSettings(recipe.pageFigure);
    m_composed->setParts(opened.page);
    m_composed->redraw();
    m_tabs->setCurrentWidget(m_composed);
}

void MainWindow::showLibrary()
{
    m_workspace.attempt([this] { m_datasetPanel->setOffered(offeredQuantities(m_workspace.dataset(), request())); });
}

void MainWindow::showMessage()
{
    m_message->setText(m_workspace.hasFailed() ? withControlLinks(qt(m_workspace.message().text), *this) : "");
    m_message->setVisible(m_workspace.hasFailed());
    m_locate->setVisible(!m_workspace.message().missingFile.empty());
}

void MainWindow::showReplayed(const Names& files)
{
    m_replayed->setVisible(!files.empty());
    m_replayed->setText(shortName(files.empty() ? Names{""} : files).toHtmlEscaped()
                        + " is a result, so the request that made it is open. "
                          "<a href='data' style='color: #14568c'>Open its own numbers</a>");
}

void MainWindow::takeRequest()
{
    const Request asked = request();
    m_follower.follow(m_follow->isChecked() ? inputPaths(asked) : Names());
    m_fieldPage->showPath(setting(m_settings->state().common, "path"));
    if (!m_workspace.setRequest(asked))
        return;
    m_workspace.attempt([&] {
        checkOptions(asked);
        const Dataset overridden = withOverrides(m_workspace.dataset(), asked);
        m_datasetPanel->showOverridden(overridden);
        m_settings->explain(asked, overridden);
        page().preview(m_workspace.dataset(), asked);
        const auto [times, chosen] = chosenTimes(m_workspace.dataset(), asked);
        m_timeBar->showTimes(times, chosen);
    });
}

void MainWindow::remember(const Names& files)
{
    preferences::addRecentFiles(files);
    m_welcome->setRecent(preferences::recentFiles());
}

} // namespace halocline
