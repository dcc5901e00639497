#pragma once

#include "app/window/playback.h"
#include "compute/service/recipe.h"
#include "widgets/pages/analysis_page.h"

#include <QElapsedTimer>
#include <QMainWindow>

class QPushButton;
class QStackedWidget;
class QTabWidget;

namespace halocline {

class DatasetPanel;
class FieldPage;
class SettingsPanel;
class TimingsPanel;
class WelcomePage;

/// Lays out the panels, and wires them to a workspace. Its menus are in window_menus.cpp, and what fills the panels is
/// in window_showing.cpp.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(DevicePool::GpuFinder gpus = findGpus);

    /// Data files or one recipe. With none, opens the demo and shows its profiles.
    void open(const Names& files) { m_workspace.open(files); }
    void exportTo(const QString& path, const std::string& map = {}) { m_exporter.exportTo(path, map); }

    /// What the controls ask for now.
    [[nodiscard]] Request request() const;
    [[nodiscard]] AnalysisPage& page() const;
    [[nodiscard]] const Session& session() const { return m_workspace.session(); }
    /// Whether nothing runs, or is about to.
    [[nodiscard]] bool isSettled() const;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void layOut();
    void makeStatusBar();
    void connectWorkspace();
    void connectPanels();
    void connectTimeBar();
    void start(Workspace::Action action);
    void openIfAny(const Names& files);

    void makeFileMenu();
    void makeAnalysisMenu();
    void makeViewMenu();
    void makeHelpMenu();
    void setTheme(bool dark);

    void showPage();
    void showTab(Analysis analysis);
    void showDataset(const Names& devices, const std::optional<Recipe>& recipe, bool hadResult);
    void showRecipe(const Recipe& recipe);
    void showLibrary();
    void showMessage();
    void noteChange();
    void remember(const Names& files);

    Workspace m_workspace;
    std::vector<AnalysisPage*> m_pages;
    FieldPage* m_fieldPage;
    DatasetPanel* m_datasetPanel;
    SettingsPanel* m_settings;
    TimingsPanel* m_timings;
    TimeBar* m_timeBar;
    WelcomePage* m_welcome;
    QStackedWidget* m_centre;
    QTabWidget* m_tabs;
    QLabel* m_message;
    QPushButton* m_locate;

    Exporter m_exporter{*this, m_workspace};
    Playback m_playback{*m_timeBar, m_workspace, m_exporter};
};

} // namespace halocline
