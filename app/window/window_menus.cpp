#include "app/window/main_window.h"
#include "app/window/open_dialogs.h"
#include "app/window/preferences.h"
#include "widgets/pages/welcome_page.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/panels/settings_panel.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/theme.h"

#include <QtWidgets>

namespace halocline {

void MainWindow::makeFileMenu()
{
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("&Open…", QKeySequence::Open, this, [this] { openIfAny(askForFiles(this)); });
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
    file->addSeparator();
    file->addAction("&Save Recipe…", QKeySequence::Save, this, [this] { m_exporter.chooseRecipeFile(); });
    file->addAction("&Export…", QKeySequence("Ctrl+E"), this, [this] { m_exporter.chooseExport(); });
    file->addAction("Export Pea&ks…", this, [this] { m_exporter.choosePeaksFile(); });
    file->addAction("Export C&lusters…", this, [this] { m_exporter.chooseClustersFile(); });
    file->addAction("Export &3D View…", this, [this] { m_exporter.chooseSceneFile(); });
    file->addAction("Export &Playback as Frames…", this, [this] { m_playback.saveFrames(); });
    file->addSeparator();
    file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::makeAnalysisMenu()
{
    QMenu* analysis = menuBar()->addMenu("&Analysis");
    analysis->addAction("&Run", QKeySequence("Ctrl+R"), m_settings->runButton(), &QPushButton::click);
    analysis->addAction("Compare &Devices", QKeySequence("Ctrl+Shift+R"), this,
                        [this] { start(Workspace::Action::Compare); });
    analysis->addAction("&Sweep Sizes", this, [this] { start(Workspace::Action::Sweep); });
    analysis->addSeparator();
    analysis->addAction("Copy &Figure", QKeySequence("Ctrl+Shift+C"), this, [this] { m_exporter.copyFigure(); });
    analysis->addAction("Copy as &Command", QKeySequence("Ctrl+Shift+K"), this, [this] { m_exporter.copyCommand(); });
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
        page().view()->resetZoom();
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
            "On a slice, a click moves the slices, and a dragged box becomes the selection. "
            "On a profile, a click moves the slice to that level.\n\n"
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
    for (AnalysisPage* each : m_pages)
        each->redraw();
}

} // namespace halocline
