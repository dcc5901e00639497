#include "app/window/main_window.h"
#include "widgets/pages/composed_page.h"
#include "widgets/panels/run_list.h"

#include <QAction>
#include <QTabWidget>

namespace halocline {

Choices MainWindow::choices() const
{
    Choices all{m_datasetPanel->state(), m_runs->state(),    m_settings->state(),   {},
                m_composed->parts(),     m_composed->look(), m_tabs->currentIndex()};
    for (const AnalysisPage* each : m_pages)
        all.pages.push_back(each->state());
    return all;
}

void MainWindow::restore(const Choices& choices)
{
    m_runs->restore(choices.runs);
    const bool hasOtherNames
        = m_datasetPanel->state().formulas != choices.quantities.formulas
          || setting(m_settings->state().common, "library") != setting(choices.settings.common, "library");
    m_settings->restore(choices.settings);
    m_datasetPanel->restore(choices.quantities);
    if (hasOtherNames)
        showLibrary();
    for (auto state = choices.pages.begin(); AnalysisPage* each : m_pages) {
        const bool differs = each->state() != *state;
        each->restore(*state++);
        if (differs)
            each->redraw();
    }
    if (m_composed->parts() == choices.composed && m_composed->look() == choices.composedLook)
        return;
    m_composed->setParts(choices.composed);
    m_composed->restoreLook(choices.composedLook);
    m_composed->redraw();
}

void MainWindow::noteEdit()
{
    m_editedTab = m_tabs->currentIndex();
    m_recordSoon.start();
    m_undo->setEnabled(!m_history.isEmpty());
}

void MainWindow::noteChange()
{
    takeRequest();
    noteEdit();
}

void MainWindow::recordEdits()
{
    if (m_recordSoon.isActive())
        record();
    showHistory();
}

void MainWindow::record()
{
    m_recordSoon.stop();
    Choices now = choices();
    now.tab = m_editedTab;
    m_history.record(std::move(now));
    showHistory();
}

void MainWindow::showHistory()
{
    m_undo->setEnabled(m_history.canUndo());
    m_redo->setEnabled(m_history.canRedo());
}

/// Such as labels that move with their panels. They are part of the step that caused them.
void MainWindow::noteConsequences()
{
    if (m_recordSoon.isActive() || m_history.isEmpty())
        return;
    Choices now = choices();
    now.tab = m_history.present().tab;
    m_history.amend(std::move(now));
}

/// It shows the tab in which the step was made.
void MainWindow::stepInHistory(bool back)
{
    recordEdits();
    if (!(back ? m_history.canUndo() : m_history.canRedo()))
        return;
    const int left = m_history.present().tab;
    const Choices reached = back ? m_history.undo() : m_history.redo();
    {
        const QSignalBlocker quiet(m_tabs);
        m_tabs->setCurrentIndex(back ? left : reached.tab);
    }
    restore(reached);
    m_recordSoon.stop();
    showPage();
}

} // namespace halocline
