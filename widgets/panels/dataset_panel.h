#pragma once

#include "compute/field/dataset.h"
#include "compute/formula/definitions.h"
#include "compute/request/request.h"
#include "widgets/panels/formula_box.h"

class QToolButton;
class QTreeWidget;
class QTreeWidgetItem;

namespace halocline {

/// The fields and formulas. The ticked ones are chosen, on every tab: a click on a name chooses it alone, and its box
/// adds it to the others.
class DatasetPanel : public QWidget {
    Q_OBJECT

public:
    /// All that the user has decided in it.
    struct State {
        Names chosen; ///< In the order of a request.
        std::string shown; ///< The one of them that a field view takes.
        Names formulas;
        std::map<std::string, std::string> locations; ///< Those that differ from the file's.

        bool operator==(const State&) const = default;
    };

    explicit DatasetPanel(FormulaBox::Explainer explain);

    /// Lists the fields and the named quantities that fit them, and chooses one that matters.
    void setDataset(const Dataset& dataset, const std::vector<Definition>& offered);

    /// Keeps all that is chosen.
    void setOffered(const std::vector<Definition>& offered);

    /// The same dataset with the user's overrides, for the explanations.
    void showOverridden(const Dataset& dataset);

    /// Chooses exactly these, adding any that are not listed.
    void setQuantities(const Names& quantities);

    void fill(Request& request) const;
    /// Its quantities, definitions and locations.
    void showRequest(const Request& request);

    [[nodiscard]] const State& state() const { return m_state; }
    void restore(const State& state);

signals:
    void changed();
    /// So other ready-made quantities may fit.
    void formulasChanged();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void layOut();
    void connectList();
    QTreeWidgetItem* addItem(const QString& name, const QString& units = {});
    [[nodiscard]] QTreeWidgetItem* itemOf(const std::string& text) const;
    [[nodiscard]] std::string currentFormula() const;
    void list(const std::string& quantity);
    void choose(const std::string& quantity, bool chosen);
    void chooseAlone(const QTreeWidgetItem* item);
    void takeEdit(const QTreeWidgetItem* item, int column);
    void acceptFormula(const std::string& formula);
    void replaceFormula(std::string old, const std::string& formula);
    void editFormula();
    void deleteFormula();
    void commit();
    void showState();
    void filter();
    void showDetails();

    FormulaBox::Explainer m_explain;
    Dataset m_dataset;
    std::vector<Definition> m_offered;
    State m_state;
    Names m_listedFormulas; ///< They are the first rows.
    Names m_chosenBefore; ///< The last click that chose one alone.
    std::string m_edited; ///< The formula that the box is to replace.
    bool m_clickTicked = false; ///< Whether the last press was on a box.
    QLineEdit* m_search;
    QTreeWidget* m_fields;
    FormulaBox* m_formula;
    QLabel* m_details;
    QToolButton* m_edit;
    QToolButton* m_delete;
};

} // namespace halocline
