#pragma once

#include "widgets/figure/figure.h"

#include <QWidget>

class QLabel;

namespace halocline {

class PanelPlot;

/// A figure on the screen, or a hint while there is none.
class FigureView : public QWidget {
    Q_OBJECT

public:
    enum class Companion { Hidden, Beside, Alone };

    explicit FigureView(const QString& hint);

    /// A panel that the user has zoomed keeps its zoom, if its axes stay the same and it brings none.
    void setFigure(Figure figure);
    /// Shows another widget beside the first panel, or in place of them all, from the next figure on.
    void setCompanion(QWidget* widget, Companion place);
    [[nodiscard]] bool showsCompanionAlone() const { return m_place == Companion::Alone; }
    [[nodiscard]] bool showsCompanion() const { return m_place != Companion::Hidden; }
    /// Not while the cells of a large map are still being laid out.
    [[nodiscard]] bool isComplete() const;
    void resetZoom();
    /// From the next figure on.
    void hideColourBars() { m_hasColourBars = false; }

    /// With the user's zoom, and any slope guides where the user has dragged them.
    [[nodiscard]] Figure figure() const;
    [[nodiscard]] const std::vector<PanelPlot*>& plots() const { return m_plots; }

    /// As the option `zoom` takes it.
    [[nodiscard]] std::string zoomText() const;

signals:
    // On a map, these are in the coordinates of the grid.
    void pointed(int panel, QPointF point);
    void clicked(int panel, QPointF point);
    void boxed(int panel, QRectF box);

    /// In longitudes and latitudes, where the map has them.
    void lineDrawn(const QPolygonF& corners);
    void zoomed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addPlot();
    void showTitle(const Figure& figure);
    void layOut();
    void shareScales();

    QString m_hint;
    QLabel* m_title;
    QWidget* m_sheet;
    std::vector<PanelPlot*> m_plots;
    Figure m_outline; ///< Of its panels, only their spans.
    bool m_hasColourBars = true;
    QWidget* m_companion = nullptr;
    Companion m_place = Companion::Hidden;
};

} // namespace halocline
