#pragma once

#include "widgets/plot/mosaic_raster.h"
#include "widgets/plot/patience.h"
#include "widgets/plot/scales.h"

#include <qwt_plot.h>

class QMouseEvent;
class QRubberBand;
class QwtPlotCurve;
class QwtPlotMarker;

namespace halocline {

class FrameLayout;

/// One panel of a figure. The wheel zooms, a drag with the middle or the right button pans, and a double click resets.
/// What the mouse does is in panel_mouse.cpp.
class PanelPlot : public QwtPlot {
    Q_OBJECT

public:
    PanelPlot(FigurePanel panel, bool withColourBar, QWidget* parent = nullptr, bool dark = false);
    ~PanelPlot() override;

    [[nodiscard]] const FigurePanel& panel() const { return m_panel; }

    [[nodiscard]] FrameLayout& frames();

    /// Of its map.
    [[nodiscard]] std::pair<double, double> colourLimits() const;

    /// The limits that the user has zoomed or panned to.
    [[nodiscard]] std::optional<Rectangle> zoom() const;
    /// Draws another panel in place. The user's zoom stays if the axes are the same.
    void setPanel(FigurePanel panel, bool withColourBar, bool dark);
    void resetZoom();
    /// For a panel whose neighbour has the same axis.
    void hideVerticalLabels();

    /// What hovering at a point of the plot shows.
    [[nodiscard]] QString readout(QPointF point) const;

    /// Widens one axis so that a unit is as long on both, if the panel asks for that.
    void fitScales(QSizeF canvasSize);

    /// The fewest at which all of the panel shows, with equal scales.
    [[nodiscard]] double unitsPerPixel(QSizeF canvasSize) const;
    /// For a picture, from the next fit on.
    void shareScale(double unitsPerPixel) { m_sharedScale = unitsPerPixel; }

    void replot() override;

    /// From now on it is drawn only into a file, with these means of waiting.
    void startExport(const Patience& patience) { m_export = patience; }
    /// Runs drawing that needs no widget. In an export, the window answers meanwhile.
    void drawAside(const std::function<void()>& draw) const;
    /// On the screen, it may be that of an earlier view, or none. The plot is drawn again when the right one is there.
    [[nodiscard]] RasterKeeper::Raster rasterFor(const MosaicRaster::View& view);
    [[nodiscard]] bool awaitsRaster() const { return m_rasters.isWaiting(); }

signals:
    /// A press or a drag of the left button, in the coordinates of the plot, or on a map those of the grid.
    void pointed(QPointF point);
    void clicked(QPointF point);
    /// The end of a drag, on a panel that takes one.
    void boxed(QRectF box);
    void lineDrawn(const QPolygonF& corners);
    void zoomed();
    /// Of a panel with equal scales.
    void canvasResized();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void style(bool dark);
    [[nodiscard]] bool isOnGlobe() const;
    [[nodiscard]] bool isProjected() const;
    void attachGrid();
    void attachGuide();
    void offerMouse();
    void followMouse(const QMouseEvent& mouse);
    void showDrag(QPointF start, QPointF here);
    void finishDrag(QPointF start, QPointF end);
    [[nodiscard]] QPointF pointAt(QPointF pixel) const;
    [[nodiscard]] std::optional<QPointF> gridPointAt(QPointF pixel) const;
    [[nodiscard]] QPolygonF pathUnder(const QLineF& pixels) const;
    [[nodiscard]] Names namesNear(QPointF point) const;
    void measure();
    void resetAxes();
    void attachFurniture();
    void placeGuide();
    void redrawCells();

    FigurePanel m_panel;
    RasterKeeper m_rasters{[this] { redrawCells(); }};
    std::optional<Patience> m_export;
    Span m_x;
    Span m_y;
    QwtPlotCurve* m_guide = nullptr;
    QwtPlotMarker* m_guideLabel = nullptr;
    QRubberBand* m_band = nullptr;
    std::optional<QPointF> m_pressed;
    double m_sharedScale = 0;
    bool m_zoomed = false;
};

} // namespace halocline
