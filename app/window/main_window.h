#pragma once

#include "app/window/session.h"
#include "compute/service/recipe.h"
#include "widgets/pages/analysis_page.h"

#include <QElapsedTimer>
#include <QMainWindow>
#include <QTimer>

class QPushButton;
class QStackedWidget;
class QTabWidget;

namespace halocline {

class DatasetPanel;
class FieldPage;
class SettingsPanel;
class TimeBar;
class TimingsPanel;
class WelcomePage;

/// Wires the panels to a session. Its parts are main_window.cpp for the layout, and window_*.cpp for the rest.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(DevicePool::GpuFinder gpus = findGpus);

    /// Data files or one recipe. With none, opens the demo and shows its profiles.
    void open(const Names& files);
    /// Writes the current page's result, in the format of the extension. A failure shows as a message.
    /// `map` names the array of an F map, as --map does.
    void exportTo(const QString& path, const std::string& map = {});

    /// What the controls ask for now.
    [[nodiscard]] Request request() const;
    [[nodiscard]] AnalysisPage& page() const;
    [[nodiscard]] const Session& session() const { return m_session; }
    /// Whether nothing runs, or is about to.
    [[nodiscard]] bool isSettled() const;

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    /// Why the session is busy.
    enum class Errand { Asked, Following, Detail };

    void layOut();
    void makeStatusBar();
    void connectPanels();
    void showPage();
    void showTab(Analysis analysis);
    void showMessage(const QString& message);
    /// Shows what `action` throws.
    void attempt(const std::function<void()>& action);

    // window_menus.cpp
    void makeFileMenu();
    void makeAnalysisMenu();
    void makeViewMenu();
    void makeHelpMenu();
    void setTheme(bool dark);

    // window_opening.cpp
    void startOpening(const Request& request, const std::optional<Recipe>& recipe = {});
    void openRecipe(const Recipe& recipe);
    void showDataset(const Request& request, const Dataset& dataset, const QStringList& devices);
    void showRecipe(const Recipe& recipe);
    void showLibrary();
    /// Several files are joined for one analysis, and are samples for another. Images are always samples.
    [[nodiscard]] bool needsReopening(const Request& request) const;
    void chooseFiles();
    void chooseFolder();
    void chooseRawFile();
    void locateMissing();

    // window_running.cpp
    void connectSession();
    void start(void (Session::*action)(const Dataset&, const Request&), Errand errand = Errand::Asked);
    void noteChange();
    void follow();
    void showResult(const Request& request, const std::shared_ptr<const Result>& result);
    void stop();
    void connectTimeBar();
    void showTimes(const Dataset& overridden);
    void play(bool playing);
    void nextFrame();

    // window_exports.cpp
    [[nodiscard]] Recipe shownRecipe() const;
    /// Empty if the user cancels. A name with no suffix gets that of the chosen filter.
    QString chooseOutput(const QString& title, const QString& filters, const QString& subject);
    void reportWritten(const QString& path);
    void chooseExport();
    void choosePeaksFile();
    void chooseRecipeFile();
    void chooseSceneFile();
    void chooseFrames();
    void exportScene(const QString& path);
    void exportFrame();
    void exportTimings(const Result& table, const Figure& figure);
    void copyFigure();

    Session m_session;
    Request m_opened; ///< What opened the dataset, and the options of a recipe that have no control.
    Dataset m_dataset;
    std::optional<Recipe> m_awaited; ///< To show once its files are open, or found.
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

    Errand m_errand = Errand::Asked;
    std::optional<Request> m_tried; ///< Is not started again unless the user asks.
    QTimer m_followSoon;
    QTimer m_patience;
    QTimer m_frameTimer;
    QString m_outputFolder; ///< Where the last export went.
    QString m_framesPath; ///< Set while playback is saved.
};

} // namespace halocline
