#pragma once

#include "app/window/workspace.h"
#include "compute/service/outputs.h"
#include "widgets/pages/analysis_page.h"

namespace halocline {

class MainWindow;

/// Writes and copies what a window shows. The `choose` calls ask for a name first. A failure becomes the workspace's
/// message.
class Exporter {
public:
    Exporter(MainWindow& window, Workspace& workspace)
        : m_window(window)
        , m_workspace(workspace)
    {
    }

    /// The current page's result, in the format of the extension. `map` names the array of an F map, as --map does.
    void exportTo(const QString& path, const std::string& map = {});

    /// As NAME-0000, NAME-0001 and so on.
    void exportFrame(const QString& path, int number);

    void chooseExport();
    void choosePeaksFile();
    void chooseClustersFile();
    void chooseRecipeFile();
    void chooseSceneFile();
    void chooseTimingsFile(const Dataset& numbers, const Figure& figure);

    /// Empty if the user cancels.
    QString chooseFrames();

    void copyFigure();
    enum class Language { Shell, Python };
    void copyCode(Language language);

private:
    void chooseTableFile(const QString& subject, std::optional<Dataset> Report::* source,
                         std::string Outputs::* target);
    [[nodiscard]] AnalysisPage& page() const;
    [[nodiscard]] Recipe shownRecipe() const;
    [[nodiscard]] Figure shownFigure() const;
    [[nodiscard]] QString subject() const;
    void writeFigure(const Outputs& outputs, const Recipe& shown);
    void writeNumbers(const Outputs& outputs, const Recipe& shown);

    /// Empty if the user cancels. A name with no suffix gets that of the chosen filter.
    QString chooseOutput(const QString& title, const QString& filters, const QString& subject);
    void exportScene(const QString& path);
    void reportWritten(const QString& path);

    MainWindow& m_window;
    Workspace& m_workspace;
    QString m_folder; ///< Where the last export went.
};

} // namespace halocline
