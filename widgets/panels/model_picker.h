#pragma once

#include "compute/service/model_offer.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLabel;
class QMenu;
class QScrollArea;
class QToolButton;

namespace halocline {

/// Builds the model of an F map by picking: a use for each column of the table, their interactions, and a test.
class ModelPicker : public QWidget {
    Q_OBJECT

public:
    ModelPicker();

    void setOffer(const Request& request, ModelOffer offer);

    /// Offers nothing, and says why.
    void showReason(const QString& reason);

signals:
    /// The last request, with the model's options changed.
    void picked(const Request& request);

private:
    void listColumns();
    void listInteractions();
    void listTests();
    void pick(const std::function<void(Request&)>& change);

    Request m_request;
    ModelOffer m_offer;
    QScrollArea* m_scroll;
    std::vector<QComboBox*> m_uses;
    QFormLayout* m_form;
    QToolButton* m_interactions;
    QComboBox* m_tests;
    QLabel* m_summary;
};

} // namespace halocline
