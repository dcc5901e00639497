#pragma once

#include "widgets/figure/figure.h"

#include <QWidget>

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace halocline {

class PanelPlot;

/// The title, the labels and the limits of one panel at a time.
class PanelEditor : public QWidget {
    Q_OBJECT

public:
    PanelEditor();

    /// Empty controls show what the plots have by themselves.
    void show(const std::vector<PanelPlot*>& plots, const FigureSettings& settings);

signals:
    void edited(const std::string& option, const std::string& text);

private:
    /// What a panel shows for each option when that is not given. It lacks those that do not apply.
    using Usuals = std::map<std::string, Names>;

    static Usuals usualsOf(const PanelPlot& plot);
    void addRow(const std::string& option, int parts);
    void showPanel();
    void takeEdit(const std::string& option);

    QFormLayout* m_form;
    QComboBox* m_panel;
    std::map<std::string, std::vector<QLineEdit*>> m_edits; ///< One for a label, and two for limits.
    std::vector<Usuals> m_usuals;
    FigureSettings m_settings;
};

} // namespace halocline
