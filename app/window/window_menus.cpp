#include "app/window/main_window.h"
#include "app/window/open_dialogs.h"
#include "app/window/preferences.h"
#include "widgets/pages/welcome_page.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/panels/settings_panel.h"
#include "widgets/panels/timings_panel.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/theme.h"

#include <QtWidgets>

namespace halocline {

void MainWindow::addTool(QAction* action, const QString& name, const QString& text)
{
    action->setIconText(text);
    action->setToolTip(QString("%1 (%2)").arg(action->text().remove('&').remove("…"), action->shortcut().toString()));
    m_tools->addAction(action);
    m_tools->widgetForAction(action)->setObjectName(name);
}

void MainWindow::makeFileMenu()
{
    QMenu* file = menuBar()->addMenu("&File");
    addTool(file->addAction("&Open…", QKeySequence::Open, this, [this] { openIfAny(askForFiles(this)); }), "open",
            "Open");
    file->addAction("Open &Folder (Zarr, MITgcm)…", QKeySequence("Ctrl+Shift+O"), this,
                    [this] { openIfAny(askForFolder(this)); });
    file->addAction("Open Raw &Binary…", this, [this] {
        if (std::optional<Request> raw = askForRawBinary(this, m_workspace.opened())) {
            raw->analysis = page().analysis();
            m_workspace.openRequest(*raw);
        }
    });
    QMenu* recent = file->addMenu("Open &Recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const Names& files : preferences::recentFiles())
            recent->addAction(shortName(files).replace("&", "&&"), this, [this, files] { open(files); });
    });
    file->addAction("Open the &Demo", this, [this] { open({}); });
    file->addAction("&Add Run…", QKeySequence("Ctrl+Shift+A"), this, [this] { addRuns(askForFiles(this)); });
    file->addAction("Add Ru&n from a Folder…", this, [this] { addRuns(askForFolder(this)); });
    file->addSeparator();
    addTool(file->addAction("Reloa&d the Files", QKeySequence("F5"), &m_workspace, &Workspace::reload), "reload",
            "Reload");
    m_follow
        = file->addAction("Follo&w the Files as They Grow", QKeySequence("Shift+F5"), this, &MainWindow::takeRequest);
    m_follow->setCheckable(true);
    addTool(m_follow, "follow", "Follow");
    m_tools->addSeparator();
    file->addSeparator();
    makeExportEntries(*file);
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::makeExportEntries(QMenu& file)
{
    file.addAction("&Save Recipe…", QKeySequence::Save, this, [this] { m_exporter.chooseRecipeFile(); });
    addTool(file.addAction("&Export…", QKeySequence("Ctrl+Shift+E"), this, [this] { m_exporter.chooseExport(); }),
            "export", "Export");
    // A line of text takes Ctrl+E for itself.
    file.actions().back()->setShortcuts({QKeySequence("Ctrl+Shift+E"), QKeySequence("Ctrl+E")});
    file.addAction("Export Pea&ks…", this, [this] { m_exporter.choosePeaksFile(); });
    file.addAction("Export C&lusters…", this, [this] { m_exporter.chooseClustersFile(); });
    file.addAction("Export &3D View…", this, [this] { m_exporter.chooseSceneFile(); });
    file.addAction("Export &Playback as Frames…", this, [this] { m_playback.saveFrames(); });
}

void MainWindow::makeEditMenu()
{
    QMenu* edit = menuBar()->addMenu("&Edit");
    m_undo = edit->addAction("&Undo", QKeySequence("Ctrl+Z"), this, [this] { stepInHistory(true); });
    m_redo = edit->addAction("&Redo", QKeySequence("Ctrl+Shift+Z"), this, [this] { stepInHistory(false); });
    edit->addSeparator();
    addTool(edit->addAction("Copy &Figure", QKeySequence("Ctrl+Shift+C"), this, [this] { m_exporter.copyFigure(); }),
            "copy", "Copy");
    edit->addAction("Copy as &Command", QKeySequence("Ctrl+Shift+K"), this,
                    [this] { m_exporter.copyCode(Exporter::Language::Shell); });
    edit->addAction("Copy as P&ython", QKeySequence("Ctrl+Shift+Y"), this,
                    [this] { m_exporter.copyCode(Exporter::Language::Python); });
    QAction* all = edit->addAction("Add to &Page", QKeySequence("Ctrl+Shift+P"), this, [this] { addToPage({}); });
    addTool(all, "addToPage", "Add to Page");
    QMenu* one = edit->addMenu("Add &One Panel to Page");
    connect(one, &QMenu::aboutToShow, this, [this, one] {
        one->clear();
        for (Index index = 0; const PanelPlot* plot : page().view()->plots()) {
            const QString name = qt(fmt::format("{}: {}", index + 1, subjectOfPanel(plot->panel())));
            one->addAction("&" + QString(name).replace("&", "&&"), this, [this, panel = index++] { addToPage(panel); });
        }
    });
    auto* button = static_cast<QToolButton*>(m_tools->widgetForAction(all));
    button->setMenu(one);
    button->setPopupMode(QToolButton::MenuButtonPopup);
    edit->addSeparator();
    edit->addAction("F&ind a Quantity", QKeySequence::Find, this,
                    [this] { revealControl(*findChild<QLineEdit*>("search")); });
    edit->addAction("Add a For&mula", QKeySequence("Ctrl+L"), this, [this] { showControl("define"); });
    edit->addAction("Go to the &Axes", QKeySequence("Ctrl+G"), this, [this] { showControl("select"); });
    edit->addAction("Figure &Settings…", QKeySequence("Ctrl+T"), this,
                    [this] { tab().findChild<QToolButton*>("figure")->click(); });
    m_tools->addSeparator();
    addTool(m_undo, "undo", "Undo");
    addTool(m_redo, "redo", "Redo");
}

/// At the far end of the toolbar. It opens the whole panel.
void MainWindow::makeTimingsLine()
{
    auto* space = new QWidget;
    space->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    m_tools->addWidget(space);
    QAction* line = findChild<QDockWidget*>("Timings")->toggleViewAction();
    line->setShortcut(QKeySequence("Ctrl+I"));
    addTool(line, "timingsLine", "Timings");
    connect(m_timings, &TimingsPanel::summarised, line, &QAction::setIconText);
    connect(&session(), &Session::compared, m_timings->parentWidget(), &QWidget::show);
}

void MainWindow::makeAnalysisMenu()
{
    QMenu* analysis = menuBar()->addMenu("&Analysis");
    analysis->addAction("&Run", QKeySequence("Ctrl+R"), m_settings->runButton(), &QPushButton::click);
    makeTimingsLine();
    addTool(analysis->addAction("Compare &Devices", QKeySequence("Ctrl+Shift+R"), this,
                                [this] { start(Workspace::Action::Compare); }),
            "compare", "Compare");
    analysis->addAction("&Sweep Sizes", this, [this] { start(Workspace::Action::Sweep); });
}

void MainWindow::makeViewMenu()
{
    QMenu* view = menuBar()->addMenu("&View");
    view->addAction("&Welcome Page", QKeySequence("Ctrl+0"), this,
                    [this] { m_centre->setCurrentIndex(m_workspace.hasDataset() ? 1 - m_centre->currentIndex() : 0); });
    for (int tab = 0; tab < m_tabs->count(); ++tab)
        view->addAction(m_tabs->tabText(tab), QKeySequence(QString("Ctrl+%1").arg(tab + 1)), this, [this, tab] {
            m_centre->setCurrentIndex(m_workspace.hasDataset() ? 1 : 0);
            m_tabs->setCurrentIndex(tab);
        });
    view->addSeparator();
    view->addAction("Reset &Zoom", QKeySequence("Ctrl+Home"), this, [this] {
        tab().view()->resetZoom();
        if (page().scenePane())
            page().scenePane()->resetCamera();
    });
    QAction* dark = view->addAction("&Dark Theme", QKeySequence("Ctrl+D"));
    dark->setCheckable(true);
    dark->setChecked(preferences::darkTheme());
    connect(dark, &QAction::toggled, this, [this](bool on) {
        preferences::setDarkTheme(on);
        setTheme(on);
    });
    view->addSeparator();
    for (const QDockWidget* panel : findChildren<QDockWidget*>())
        view->addAction(panel->toggleViewAction());
}

void MainWindow::makeHelpMenu()
{
    QMenu* help = menuBar()->addMenu("&Help");
    help->addAction("&Mouse and Keys", QKeySequence::HelpContents, this, [this] {
        QMessageBox::information(
            this, "Mouse and keys",
            "On any figure, the wheel zooms, the right or middle button pans, and a double click resets.\n\n"
            "On a slice, a click moves the slices, and a dragged box becomes the selection; with Section on, a dragged "
            "line gives a section. "
            "On a profile, a click moves the slice to that level.\n\n"
            "Among the quantities, a click or Enter chooses one alone, and its box or Space adds it. F2 edits a "
            "formula.\n\n"
            "In 3D, drag to turn, drag with the middle button to move, and scroll to zoom.\n\n"
            "Ctrl+P plays, Ctrl+, and Ctrl+. step through time, and Esc cancels. The menus show the other keys.");
    });
    help->addAction("&About", this, [this] {
        QMessageBox::about(this, "Halocline",
                           "Halocline " + QApplication::applicationVersion()
                               + "\nProfiles, spectra and F maps of 3D fields.");
    });
}

void MainWindow::setTheme(bool dark)
{
    applyTheme(dark);
    for (FigureTab* each : m_tabs->findChildren<FigureTab*>())
        each->redraw();
}

} // namespace halocline
