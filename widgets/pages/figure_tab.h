#pragma once

#include "widgets/figure/styling.h"
#include "widgets/panels/option_form.h"
#include "widgets/plot/figure_view.h"

class QBoxLayout;
class QLabel;

namespace halocline {

class FigureDialog;
class RemarksBar;

/// A tab that shows a figure: with controls above it, a dialog for the rest of them, and remarks below.
class FigureTab : public QWidget {
    Q_OBJECT

public:
    /// The settings, with what they were meant for.
    struct Look {
        FigureSettings settings;
        PanelEntries entries;

        bool operator==(const Look& other) const { return settings == other.settings; }
    };

    [[nodiscard]] QString title() const { return m_title; }
    [[nodiscard]] OptionForm* figureControls() const { return m_controls; }
    [[nodiscard]] FigureView* view() const { return m_view; }

    /// Those of the controls and of the dialog, and the zoom.
    [[nodiscard]] FigureSettings figureSettings() const;

    /// Their entries for panels are for the figure that is shown, or if there is none, for the next.
    void setFigureSettings(const FigureSettings& settings);

    /// As the user would, and draws the figure again.
    void changeSetting(const std::string& option, const std::string& text);

    [[nodiscard]] Look look() const { return {figureSettings(), m_entries}; }
    void restoreLook(const Look& look);

    /// The settings, parsed. Throws UsageError.
    [[nodiscard]] virtual FigureOptions drawingOptions() const = 0;

    virtual void redraw();

signals:
    /// By the user.
    void edited();
    void controlWanted(const QString& option);

protected:
    FigureTab(const QString& title, const QString& hint, const std::vector<Option>& above,
              const std::vector<Option>& others);

    /// With no panels if there is nothing to draw. Throws Error.
    [[nodiscard]] virtual Figure unstyledFigure() const = 0;

    /// Just before the figure is shown. It may add remarks. Throws Error.
    virtual void prepare(Figure&) { }

    /// Of what is drawn, whatever the figure.
    [[nodiscard]] virtual const Dataset* remarked() const { return nullptr; }
    virtual void showFault(const QString&) { }

    /// Beside the controls.
    void addTool(QWidget* tool);
    void addAboveFigure(QWidget* widget);
    void addBelowFigure(QWidget* widget);

private:
    void showSettings(const FigureSettings& settings);
    void takeEdit();
    Figure styledFigure();

    QString m_title;
    OptionForm* m_controls;
    QBoxLayout* m_toolbar;
    FigureView* m_view;
    FigureDialog* m_dialog;
    RemarksBar* m_remarks;
    PanelEntries m_entries;
    std::string m_zoom; ///< For the next figure. From then on the view has it.
};

} // namespace halocline
