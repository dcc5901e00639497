#pragma once

#include "compute/field/dataset.h"
#include "compute/request/figure_options.h"
#include "compute/request/request.h"

#include <QWidget>

class QComboBox;
class QListWidget;
class QToolButton;

namespace halocline {

/// The open dataset and the runs beside it, each with a name that can be edited, and the one to subtract.
class RunList : public QWidget {
    Q_OBJECT

public:
    RunList();

    /// The dataset alone, which `files` gave.
    void setDataset(const Dataset& dataset, const Names& files);

    /// A file or a folder. It is named after that.
    void add(const std::string& path);

    /// An analysis that takes no runs gets the first.
    void fill(Request& request) const;
    void showRequest(const Request& request);

    [[nodiscard]] FigureSettings state() const;
    void restore(const FigureSettings& state);

signals:
    void changed();
    void addRequested();

private:
    struct Run {
        std::string name;
        std::string path; ///< Empty for the request's own files.
    };

    [[nodiscard]] std::string usualName() const;
    void rename(int row, const std::string& name);
    void removeCurrent();
    void showRuns(const std::string& minus);
    [[nodiscard]] std::string minus() const;

    Names m_files;
    std::string m_about; ///< The format of the first run, and the notes of its reader.
    std::string m_title;
    std::vector<Run> m_runs;
    QListWidget* m_list;
    QToolButton* m_remove;
    QComboBox* m_minus;
};

} // namespace halocline
