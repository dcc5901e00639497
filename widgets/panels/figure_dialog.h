#pragma once

#include "widgets/panels/option_form.h"
#include "widgets/plot/figure_view.h"

#include <QDialog>

namespace halocline {

class CurveEditor;
class PanelEditor;

/// The settings of a figure that are not above it: those of the whole, of each panel and of each curve.
class FigureDialog : public QDialog {
    Q_OBJECT

public:
    /// `options` are those that it keeps. `view` shows the figure.
    FigureDialog(const std::vector<Option>& options, const FigureView& view, QWidget* parent);

    [[nodiscard]] FigureSettings settings() const;
    void setSettings(const FigureSettings& settings);

    /// After the view has got another figure.
    void refresh();

signals:
    void changed();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void takeEdit(const std::string& option, const std::string& text);

    const FigureView& m_view;
    OptionForm* m_form;
    PanelEditor* m_panels;
    CurveEditor* m_curves;
    FigureSettings m_others; ///< An entry, if only an empty one, for each option that the form lacks.
};

} // namespace halocline
