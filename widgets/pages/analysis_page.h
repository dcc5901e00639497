#pragma once

#include "compute/field/dataset.h"
#include "widgets/figure/figure.h"
#include "widgets/panels/option_form.h"
#include "widgets/plot/figure_view.h"

class QLabel;
class QPushButton;

namespace halocline {

class ScenePane;

/// The tab of one analysis: its figure, the controls of that figure, and the notes of its result. `options()` holds
/// its own settings, which the window shows beside the common ones.
class AnalysisPage : public QWidget {
    Q_OBJECT

public:
    AnalysisPage(Analysis analysis, const QString& title, const QString& hint);

    [[nodiscard]] Analysis analysis() const { return m_analysis; }
    [[nodiscard]] QString title() const { return m_title; }
    [[nodiscard]] OptionForm* options() const { return m_options; }
    [[nodiscard]] OptionForm* figureControls() const { return m_controls; }
    [[nodiscard]] FigureView* view() const { return m_view; }
    /// Null on a page with no 3D view.
    [[nodiscard]] ScenePane* scenePane() const { return m_scene; }
    /// Null until there is one.
    [[nodiscard]] const std::shared_ptr<const Result>& result() const { return m_result; }
    [[nodiscard]] const Request& request() const { return m_request; }

    /// Those of the controls above the figure, and of the dialog behind its Figure button.
    [[nodiscard]] FigureSettings figureSettings() const;
    void setFigureSettings(const FigureSettings& settings);

    /// The same, parsed. Throws UsageError.
    [[nodiscard]] FigureOptions drawingOptions() const;

    /// Forgets the result of the last dataset. Pinned curves stay.
    virtual void setDataset(const Dataset& dataset);
    void fill(Request& request) const { m_options->fill(request); }
    /// Shows what can be told of a request before it runs.
    virtual void preview(const Dataset&, const Request&) { }
    /// The answer to `detailRequested`.
    virtual void showDetail(const Result&) { }
    void setResult(const Request& request, std::shared_ptr<const Result> result);
    /// Says that the figure is not of the current settings.
    void setStale(bool stale);
    /// While frames follow each other, their scales stay those of the first.
    void holdScales(bool hold) { m_holding = hold; }
    /// Adds the buttons that pin the curves shown, for comparison with later ones.
    void offerPins();

    virtual void redraw();

signals:
    void detailRequested(const Request& request);
    /// A click on a profile, at a height.
    void levelPicked(double z);

protected:
    /// Between the figure and the notes.
    void addBelowFigure(QWidget* widget);
    void addScenePane();
    /// Hands the 3D pane what goes with the figure, and says where the pane stands. Returns notes.
    virtual Names showScene(const Figure&) { return {}; }
    /// Sets the `at` setting to a cell of the first variable.
    void moveCursor(const Shape& cursor);

private:
    void makeStyleDialog();
    [[nodiscard]] Figure currentFigure() const;
    void pickLevel(int panel, QPointF point);

    Analysis m_analysis;
    QString m_title;
    OptionForm* m_options;
    OptionForm* m_controls;
    OptionForm* m_style;
    QLayout* m_toolbar;
    FigureView* m_view;
    ScenePane* m_scene = nullptr;
    QLabel* m_notes;
    QLabel* m_stale;
    Request m_request;
    std::shared_ptr<const Result> m_result;
    std::vector<std::pair<Figure, std::string>> m_pins; ///< Each with its file.
    bool m_holding = false;
};

} // namespace halocline
