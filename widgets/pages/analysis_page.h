#pragma once

#include "compute/service/exhibit.h"
#include "widgets/pages/figure_tab.h"

class QToolButton;

namespace halocline {

class ScenePane;

/// The tab of one analysis. `options()` holds its own settings, which the window shows beside the common ones.
class AnalysisPage : public FigureTab {
    Q_OBJECT

public:
    /// All that the user has decided in it.
    struct State {
        FigureSettings options, scene;
        Look look;
        std::vector<Exhibit> pins;

        bool operator==(const State&) const = default;
    };

    AnalysisPage(Analysis analysis, const QString& title, const QString& hint);

    [[nodiscard]] Analysis analysis() const { return m_analysis; }
    [[nodiscard]] OptionForm* options() const { return m_options; }
    /// Null on a page with no 3D view.
    [[nodiscard]] ScenePane* scenePane() const { return m_scene; }
    /// Null until there is one.
    [[nodiscard]] const std::shared_ptr<const Result>& result() const { return m_result; }
    [[nodiscard]] const Request& request() const { return m_request; }
    [[nodiscard]] Exhibit exhibit() const { return {m_request, figureSettings(), m_result, m_pins}; }
    [[nodiscard]] FigureOptions drawingOptions() const override;

    /// Of the 3D view, with its camera. Empty on a page with none.
    [[nodiscard]] FigureSettings sceneSettings() const;
    void setSceneSettings(const FigureSettings& settings);
    void setPins(std::vector<Exhibit> pins);

    [[nodiscard]] State state() const;
    /// It is drawn at the next `redraw`.
    void restore(const State& state);

    /// Forgets the result and the settings of the last dataset. Pinned curves stay.
    virtual void reset();
    virtual void fill(Request& request) const { m_options->fill(request); }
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

signals:
    void detailRequested(const Request& request);
    /// A click on a profile, at a height.
    void levelPicked(double z);

protected:
    [[nodiscard]] Figure unstyledFigure() const override;
    void prepare(Figure& figure) override;
    [[nodiscard]] const Dataset* remarked() const override { return m_result.get(); }
    void showFault(const QString& fault) override;

    /// With a button that gives it the whole tab.
    void addScenePane();
    [[nodiscard]] QToolButton& largeSceneButton() const { return *m_largeScene; }
    /// Hands the 3D pane what goes with the figure, and says where the pane stands. Returns notes.
    virtual Names showScene(const Figure&) { return {}; }
    /// Sets the `at` setting to a cell of the first variable.
    void moveCursor(const Shape& cursor);

private:
    void pickLevel(int panel, QPointF point);

    Analysis m_analysis;
    OptionForm* m_options;
    ScenePane* m_scene = nullptr;
    QToolButton* m_largeScene = nullptr;
    QToolButton* m_unpin = nullptr;
    QLabel* m_stale;
    Request m_request;
    std::shared_ptr<const Result> m_result;
    std::vector<Exhibit> m_pins;
    bool m_holding = false;
};

} // namespace halocline
