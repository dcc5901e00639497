#pragma once

#include "compute/service/describe.h"

#include <QFormLayout>
#include <QWidget>

#include <map>

class QLineEdit;
class QToolButton;

namespace halocline {

/// Controls for named text settings. Each control's object name is its setting's, and an untouched one gives none.
class OptionForm : public QWidget {
    Q_OBJECT

public:
    using Settings = std::map<std::string, std::string>;

    /// Rows under each other, or all in one line.
    explicit OptionForm(Qt::Orientation orientation = Qt::Vertical);

    /// The control that suits the option's type.
    void addOption(const Option& option);

    /// Each option of a request that has one of these places, and serves any of these analyses. The rare ones fold
    /// away.
    void addRequestOptions(const std::vector<Option::Place>& places, AnalysisSet analyses = ~0U);

    /// Fills the pickers, and hides the controls that the dataset has no use for, unless they are in use.
    void adaptTo(const DatasetOffer& offer);

    /// Unfolds it, if that hides a control.
    void reveal(const QWidget& control);

    /// Folded settings that another control shows too.
    void setShownElsewhere(const Names& names) { m_shownElsewhere = names; }

    void setHint(const std::string& name, const QString& hint);

    /// Across the whole form, below the control of a setting.
    void addRowBelow(const std::string& name, QWidget* part);

    // For settings that are no options.
    void addText(const std::string& name, const QString& label, const QString& placeholder);

    /// The first choice is the default.
    void addChoice(const std::string& name, const QString& label, const QStringList& choices, bool editable = false);

    void setChoices(const std::string& name, const QStringList& choices);
    void addRow(const QString& label, QWidget* control);
    /// Across the whole form.
    void addRow(QWidget* part);

    [[nodiscard]] Settings settings() const;
    void setSettings(const Settings& settings);

    /// For settings that are named as the options of a request.
    void fill(Request& request) const;
    void show(const Request& request);

signals:
    void changed();

private:
    /// A ticked box adds `value` to its setting's list.
    void addCheck(const std::string& name, const QString& label, const std::string& value = "on");
    void addFolded(const std::vector<Option>& options);
    void showRows();
    void addPicker(const Option& option);
    void checkWhileTyping(const Option& option, QLineEdit& edit);
    void offerBrowsing(const std::string& name, const QString& title);
    void add(const std::string& name, const QString& label, QWidget* control);

    std::vector<std::pair<std::string, QWidget*>> m_controls, m_folded;
    std::map<std::string, Option> m_options;
    std::optional<std::vector<Option::Needs>> m_has; ///< Of the dataset.
    QToolButton* m_more = nullptr;
    Names m_shownElsewhere;
};

} // namespace halocline
