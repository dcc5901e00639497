#pragma once

#include "compute/core/text.h"

#include <QWidget>

class QListWidget;

namespace halocline {

/// Where to start: the demo, a file, or what was open before.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    WelcomePage();

    /// Each entry is the files of one dataset, or a recipe.
    void setRecent(const std::vector<Names>& recent);

signals:
    /// No files means the demo.
    void openRequested(const Names& files);
    void browseRequested();

private:
    QListWidget* m_list;
    std::vector<Names> m_recent;
};

/// "a.nc", or "a.nc and 3 more".
QString shortName(const Names& files);

} // namespace halocline
