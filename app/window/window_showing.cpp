#include "app/window/main_window.h"
#include "app/window/preferences.h"
#include "compute/service/describe.h"
#include "widgets/pages/welcome_page.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/dataset_panel.h"
#include "widgets/panels/settings_panel.h"
#include "widgets/panels/timings_panel.h"
#include "widgets/plot/qt_text.h"

#include <QPushButton>
#include <QStackedWidget>
#include <QTabWidget>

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
    const Analysis analysis = page().analysis();
    m_timeBar->setPlaying(false);
    m_settings->runButton()->setText(page().title());
    for (AnalysisPage* each : m_pages)
        each->options()->setVisible(each == &page());
    m_settings->axes()->showUses(requestOption(analysis, "over") || requestOption(analysis, "along"));
    m_workspace.setRequest(request());
    if (!m_workspace.reopenIfNeeded())
        noteChange();
}

void MainWindow::showDataset(const Names& devices, const std::optional<Recipe>& recipe, bool hadResult)
{
    const Dataset& dataset = m_workspace.dataset();
    const Request opened = m_workspace.opened();
    m_timings->clear();
    setWindowTitle(qt(std::filesystem::path(dataset.name).filename().string()) + " – Halocline");
    m_centre->setCurrentIndex(1);
    m_settings->setDataset(dataset, qt(devices));
    for (AnalysisPage* each : m_pages)
        each->setDataset(dataset);
    m_datasetPanel->setDataset(dataset, offeredQuantities(dataset, {}));
    if (recipe)
        return m_workspace.attempt([&] { showRecipe(*recipe); });

    const bool isDemo = opened.files.empty();
    if (!isDemo && !opened.rawShape.isGiven())
        remember(opened.files);
    showTab(dataset.sampleFiles.empty() ? opened.analysis : Analysis::Fmap);
    noteChange();
    if (page().analysis() == Analysis::Profile && isDemo) {
        m_datasetPanel->setQuantities({"T", "w'T'", "tke"});
        start(Workspace::Action::Run);
    } else if (page().analysis() == Analysis::Profile && hadResult) {
        m_workspace.follow();
    }
}

void MainWindow::showRecipe(const Recipe& recipe)
{
    const Dataset& dataset = m_workspace.dataset();
    const Request& wanted = recipe.request;
    showTab(wanted.analysis);
    m_settings->showRequest(wanted);
    m_datasetPanel->setDataset(dataset, offeredQuantities(dataset, wanted));
    m_datasetPanel->showRequest(wanted);
    // The preview lists a table's columns, and so comes before the choice among them.
    page().preview(dataset, wanted);
    page().options()->show(wanted);
    page().setFigureSettings(recipe.figure);
    noteChange();
    start(Workspace::Action::Run);
}

void MainWindow::showLibrary()
{
    m_workspace.attempt([this] {
        Request before = request();
        before.analysis = Analysis::Profile;
        before.quantities.clear();
        before.definitions.clear();
        before.locations.clear();
        m_datasetPanel->fill(before);
        m_datasetPanel->setDataset(m_workspace.dataset(), offeredQuantities(m_workspace.dataset(), before));
        m_datasetPanel->showRequest(before);
    });
}

void MainWindow::showMessage()
{
    m_message->setText(withControlNames(qt(m_workspace.message().text), *this));
    m_message->setVisible(m_workspace.hasFailed());
    m_locate->setVisible(!m_workspace.message().missingFile.empty());
}

void MainWindow::noteChange()
{
    const Request asked = request();
    if (!m_workspace.setRequest(asked))
        return;
    m_workspace.attempt([&] {
        checkOptions(asked);
        m_datasetPanel->showOverridden(withOverrides(m_workspace.dataset(), asked));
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
