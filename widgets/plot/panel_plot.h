#pragma once

#include "widgets/plot/scales.h"

#include <qwt_plot.h>

class QwtPlotCurve;
class QwtPlotMarker;

namespace halocline {

/// One panel of a figure, black on white. The wheel zooms, a drag with the middle button pans, and a double click
/// resets.
class PanelPlot : public QwtPlot {
    Q_OBJECT

public:
    PanelPlot(FigurePanel panel, bool withColourBar, QWidget* parent = nullptr);
    ~PanelPlot() override;

    [[nodiscard]] const FigurePanel& panel() const { return m_panel; }

    /// What hovering at a point of the plot shows.
    [[nodiscard]] QString readout(QPointF point) const;

    /// Widens one axis so that a unit is as long on both, if the panel asks for that.
    void fitScales(QSizeF canvasSize);

    [[nodiscard]] QSize minimumSizeHint() const override { return {140, 140}; }

signals:
    /// A press or a drag of the left button, in the plot's coordinates.
    void pointed(QPointF point);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void style();
    void measure();
    void resetAxes();
    void attachFurniture();
    void placeGuide();

    FigurePanel m_panel;
    Span m_x;
    Span m_y;
    QwtPlotCurve* m_guide = nullptr;
    QwtPlotMarker* m_guideLabel = nullptr;
};

} // namespace halocline
