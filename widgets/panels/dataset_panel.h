#pragma once

#include "compute/field/dataset.h"
#include "compute/formula/definitions.h"
#include "compute/request/request.h"
#include "widgets/panels/formula_box.h"

class QPlainTextEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace halocline {

/// The fields and formulas to tick, and what was chosen for the current one and why.
class DatasetPanel : public QWidget {
    Q_OBJECT

public:
    explicit DatasetPanel(FormulaBox::Explainer explain);

    /// Lists the fields, with the first ticked, and the named quantities that fit them.
    void setDataset(const Dataset& dataset, const std::vector<Definition>& offered);

    /// The same dataset with the user's overrides, for the explanations.
    void showOverridden(const Dataset& dataset);

    /// Ticks exactly these, adding any that are not listed.
    void setQuantities(const Names& quantities);

    /// A field view takes the current row, and any other analysis the ticked ones.
    void fill(Request& request) const;
    /// Its quantities, definitions and locations.
    void showRequest(const Request& request);

signals:

    void changed();

private:
    QTreeWidgetItem* addItem(const QString& name, const QString& units = {});
    QTreeWidgetItem* addFormula(const QString& formula);
    void showDetails();

    FormulaBox::Explainer m_explain;
    Dataset m_dataset;
    Names m_order; ///< These come first in a request, whatever their rows.
    QLabel* m_heading;
    QTreeWidget* m_fields;
    FormulaBox* m_formula;
    QPlainTextEdit* m_details;
};

} // namespace halocline
