#pragma once

#include "compute/core/text.h"

#include <QWidget>

class QLabel;
class QToolButton;

namespace halocline {

/// The warnings of a figure, with links to the controls that mend them, and below them its notes, folded to one line.
class RemarksBar : public QWidget {
    Q_OBJECT

public:
    RemarksBar();

    void setRemarks(const Names& warnings, const Names& notes);

signals:
    void controlWanted(const QString& option);

private:
    void showRemarks();

    Names m_warnings, m_notes;
    QLabel* m_warningsLabel;
    QLabel* m_notesLabel;
    QToolButton* m_fold;
};

/// A coloured label whose links can be reached by the keyboard.
QLabel* alertLabel(const QString& objectName, const QString& colours);

} // namespace halocline
