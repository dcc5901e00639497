#pragma once

#include "compute/field/dataset.h"
#include "widgets/panels/option_form.h"
#include "widgets/plot/figure_view.h"

class QVBoxLayout;

namespace halocline {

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

    /// Null until there is one.
    [[nodiscard]] const std::shared_ptr<const Result>& result() const { return m_result; }
    [[nodiscard]] const Request& request() const { return m_request; }

    /// Forgets the result of the last dataset.
    virtual void setDataset(const Dataset& dataset);
    void fill(Request& request) const { m_options->fill(request); }

    /// Shows what can be told of a request before it runs.
    virtual void preview(const Dataset&, const Request&) { }

    /// The answer to `detailRequested`.
    virtual void showDetail(const Result&) { }
    void setResult(const Request& request, std::shared_ptr<const Result> result);

signals:
    void detailRequested(const Request& request);

protected:
    virtual void redraw();

    /// Between the figure and the notes.
    void addBelowFigure(QWidget* widget);

private:
    Analysis m_analysis;
    QString m_title;
    OptionForm* m_options;
    OptionForm* m_controls;
    FigureView* m_view;
    QLabel* m_notes;
    Request m_request;
    std::shared_ptr<const Result> m_result;
};

} // namespace halocline
