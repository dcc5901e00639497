#pragma once

#include "app/session.h"
#include "widgets/pages/analysis_page.h"

#include <QMainWindow>

class QPushButton;

class QTabWidget;

namespace halocline {

class AxesTable;
class DatasetPanel;
class TimingsPanel;

/// Wires the panels to a session.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(DevicePool::GpuFinder gpus = findGpus);

    /// With no files, opens the demo and shows its profiles.
    void open(const Names& files);

    /// Writes the current page's result, in the format of the extension. A failure shows as a message.
    void exportTo(const QString& path);

    /// What the controls ask for now.
    [[nodiscard]] Request request() const;
    [[nodiscard]] AnalysisPage& page() const;
    [[nodiscard]] const Session& session() const { return m_session; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOut();
    QWidget* makeSettings();
    void makeMenus();
    void makeStatusBar();
    void connectSession();
    void showDataset(const Request& request, const Dataset& dataset, const QStringList& devices);
    void showPage();
    void showRoles();
    void showPreview();
    void showGrid();
    void showMessage(const QString& message);
    void start(void (Session::*action)(const Dataset&, const Request&));
    void chooseFiles();
    void chooseExport();

    Session m_session;
    Names m_files;
    Dataset m_dataset;
    std::vector<AnalysisPage*> m_pages;
    DatasetPanel* m_datasetPanel;
    AxesTable* m_axes;
    OptionForm* m_roles;
    OptionForm* m_common;
    TimingsPanel* m_timings;
    QTabWidget* m_tabs;
    QWidget* m_pageOptions;
    QPushButton* m_run;
    QLabel* m_message;
    OptionForm::Settings m_shownRoles;
    bool m_showingDetail = false; ///< Otherwise a busy session is doing what the user asked for.
};

} // namespace halocline
