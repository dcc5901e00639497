#pragma once

#include "widgets/panels/axes_table.h"
#include "widgets/panels/option_form.h"

class QPushButton;

namespace halocline {

class HaloTable;

/// The axes, the options of the current analysis, those of every analysis, and the button that runs it.
class SettingsPanel : public QWidget {
    Q_OBJECT

public:
    /// All that the user has decided in it, but for the pages' own options.
    struct State {
        FigureSettings axes, halos, common;
        bool levelsAreUsual = true;

        bool operator==(const State&) const = default;
    };

    /// Takes over the options of each page, of which the caller shows one at a time.
    explicit SettingsPanel(const std::vector<OptionForm*>& pageOptions);

    [[nodiscard]] AxesTable* axes() const { return m_axes; }
    [[nodiscard]] QPushButton* runButton() const { return m_run; }

    /// Keeps only the choice of device.
    void setDataset(const Dataset& dataset, const DatasetOffer& offer, const QStringList& devices);

    /// Shows what applies to an analysis.
    void suit(Analysis analysis);

    void fill(Request& request) const;
    /// Throws UsageError if the request does not fit the dataset.
    void showRequest(const Request& request);

    /// Says what the controls come to. Throws UsageError.
    void explain(const Request& request, const Dataset& overridden);

    /// A section, with the levels that suit one.
    void setPath(const std::string& path);

    [[nodiscard]] State state() const;
    void restore(const State& state);

signals:
    void changed();
    /// The file of the user's own quantities.
    void libraryChanged();

private:
    void applyCommon();
    void applyRoles(const std::string& roles);
    void setCommon(const std::string& name, const std::string& text);

    Dataset m_dataset;
    bool m_followsTerrain = false;
    bool m_levelsAreUsual = true; ///< Until the user chooses, they are those that suit each analysis.
    AxesTable* m_axes;
    HaloTable* m_halos;
    OptionForm* m_common;
    QLabel* m_weightsReason;
    QPushButton* m_run;
    OptionForm::Settings m_applied;
};

} // namespace halocline
