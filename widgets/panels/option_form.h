#pragma once

#include "compute/request/request.h"

#include <QFormLayout>
#include <QWidget>

#include <map>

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

    /// Each option of a request that has this place, and serves any of these analyses. The rare ones fold away.
    void addRequestOptions(Option::Place place, AnalysisSet analyses = ~0U);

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
    void fold();
    void offerBrowsing(const std::string& name, const QString& title);
    void add(const std::string& name, const QString& label, QWidget* control);

    std::vector<std::pair<std::string, QWidget*>> m_controls, m_folded;
    QToolButton* m_more = nullptr;
    Names m_shownElsewhere;
};

} // namespace halocline
