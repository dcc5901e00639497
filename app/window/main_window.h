#pragma once

#include "app/window/choices.h"
#include "app/window/file_follower.h"
#include "app/window/history.h"
#include "app/window/playback.h"

#include <QMainWindow>

class QPushButton;
class QStackedWidget;
class QTabWidget;
class QToolBar;

namespace halocline {

class ComposedPage;
class FieldPage;
class RunList;
class TimingsPanel;
class WelcomePage;

/// Lays out the panels, and wires them to a workspace. Its menus and its toolbar are in window_menus.cpp, what fills
/// the panels is in window_showing.cpp, and undo and redo are in window_history.cpp.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(DevicePool::GpuFinder gpus = findGpus);

    /// Data files, or one recipe or a file that carries one. With none, opens the demo and shows its profiles.
    void open(const Names& files) { m_workspace.open(files); }
    void exportTo(const QString& path, const std::string& map = {}) { m_exporter.exportTo(path, map); }

    /// What the controls ask for now.
    [[nodiscard]] Request request() const;

    /// That, with all else that is seen: the pins, the zoom, the 3D view and the page.
    [[nodiscard]] Recipe recipe() const;

    /// The analysis that is shown, or was before the composed page.
    [[nodiscard]] AnalysisPage& page() const { return *m_page; }
    [[nodiscard]] ComposedPage& composedPage() const { return *m_composed; }
    [[nodiscard]] FigureTab& tab() const;
    [[nodiscard]] bool showsComposedPage() const;
    [[nodiscard]] const Session& session() const { return m_workspace.session(); }
    /// Whether nothing runs, or is about to.
    [[nodiscard]] bool isSettled() const;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void layOut();
    void layOutDocks();
    void makeStatusBar();
    void connectWorkspace();
    void connectPanels();
    void connectPages();
    void connectTimeBar();
    void start(Workspace::Action action);
    void openIfAny(const Names& files);
    void addRuns(const Names& paths);
    void addToPage(std::optional<Index> panel);
    void showControl(const QString& option);

    void makeFileMenu();
    void makeExportEntries(QMenu& file);
    void makeEditMenu();
    void makeAnalysisMenu();
    void makeViewMenu();
    void makeHelpMenu();
    void makeTimingsLine();
    void addTool(QAction* action, const QString& name, const QString& text);
    void setTheme(bool dark);

    void showPage();
    void showTab(Analysis analysis);
    void showDataset(const Opened& opened, Workspace::Opening why);
    void resetPanels(const Opened& opened, bool keepsResults);
    void showFirstView(bool keepsChoices);
    void showRecipe(const Opened& opened);
    void showLibrary();
    void showMessage();
    void showReplayed(const Names& files);
    void takeRequest();
    void remember(const Names& files);

    [[nodiscard]] Choices choices() const;
    void restore(const Choices& choices);
    void noteEdit();
    void noteChange();
    void recordEdits();
    void record();
    void showHistory();
    void noteConsequences();
    void stepInHistory(bool back);

    Workspace m_workspace;
    std::vector<AnalysisPage*> m_pages;
    AnalysisPage* m_page;
    FieldPage* m_fieldPage;
    ComposedPage* m_composed;
    RunList* m_runs;
    DatasetPanel* m_datasetPanel;
    SettingsPanel* m_settings;
    TimingsPanel* m_timings;
    TimeBar* m_timeBar;
    WelcomePage* m_welcome;
    QStackedWidget* m_centre;
    QTabWidget* m_tabs;
    QToolBar* m_tools;
    QLabel* m_message;
    QLabel* m_replayed;
    QPushButton* m_locate;
    QAction* m_undo = nullptr;
    QAction* m_redo = nullptr;
    QAction* m_follow = nullptr;

    History<Choices> m_history;
    QTimer m_recordSoon; ///< So that a drag is one step.
    int m_editedTab = 0;
    FileFollower m_follower;
    Exporter m_exporter{*this, m_workspace};
    Playback m_playback{*m_timeBar, m_workspace, m_exporter};
};

} // namespace halocline
