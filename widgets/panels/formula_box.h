#pragma once

#include "compute/core/text.h"

#include <QLineEdit>

#include <functional>

class QCompleter;
class QLabel;

namespace halocline {

/// A line for typing a formula. It completes names, and says as one types what the formula means or where it is wrong.
class FormulaBox : public QWidget {
    Q_OBJECT

public:
    /// Describes a formula, or throws Error.
    using Explainer = std::function<std::string(const std::string&)>;

    explicit FormulaBox(Explainer explain);

    void setNames(const Names& names);

    /// Puts a formula in the line, with the keyboard. Esc clears it.
    void edit(const QString& formula);

    /// Looks at the text again, after the settings that give it meaning have changed.
    void check();

signals:
    void accepted(const QString& formula);
    /// By Enter or by Esc.
    void finished();

private:
    void finish();
    void offerCompletions();
    void complete(const QString& name);
    void markError(int position);
    [[nodiscard]] QString wordBeforeCursor() const;

    Explainer m_explain;
    QLineEdit* m_edit;
    QLabel* m_status;
    QCompleter* m_completer;
    bool m_valid = false;
};

} // namespace halocline
