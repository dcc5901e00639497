#pragma once

#include "widgets/panels/axes_table.h"
#include "widgets/panels/option_form.h"

class QPushButton;

namespace halocline {

/// The axes, the options of the current analysis, those of every analysis, and the button that runs it.
class SettingsPanel : public QWidget {
    Q_OBJECT

public:
    /// Takes over the options of each page, of which the caller shows one at a time.
    explicit SettingsPanel(const std::vector<OptionForm*>& pageOptions);

    [[nodiscard]] AxesTable* axes() const { return m_axes; }
    [[nodiscard]] QPushButton* runButton() const { return m_run; }

    /// Keeps only the choice of device.
    void setDataset(const Dataset& dataset, const QStringList& devices);
    void fill(Request& request) const;
    /// Throws UsageError if the request does not fit the dataset.
    void showRequest(const Request& request);

signals:
    void changed();
    /// The file of the user's own quantities.
    void libraryChanged();

private:
    void applyCommon();
    void applyRoles();

    Dataset m_dataset;
    bool m_hasPath = false;
    AxesTable* m_axes;
    OptionForm* m_roles;
    OptionForm* m_common;
    QPushButton* m_run;
    OptionForm::Settings m_applied;
};

} // namespace halocline
