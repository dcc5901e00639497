#pragma once

#include "widgets/figure/figure.h"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace halocline {

class PanelPlot;

/// A figure on the screen, or a hint while there is none.
class FigureView : public QWidget {
    Q_OBJECT

public:
    enum class Companion { Hidden, Beside, Alone };

    explicit FigureView(const QString& hint);

    /// A panel that the user has zoomed keeps its zoom, if its axes stay the same.
    void setFigure(const Figure& figure);
    /// Shows another widget beside the first panel, or in place of them all, from the next figure on.
    void setCompanion(QWidget* widget, Companion place);
    [[nodiscard]] bool showsCompanionAlone() const { return m_place == Companion::Alone; }
    void resetZoom();
    /// From the next figure on.
    void hideColourBars() { m_hasColourBars = false; }

    /// With the user's zoom, and any slope guides where the user has dragged them.
    [[nodiscard]] Figure figure() const;
    [[nodiscard]] const std::vector<PanelPlot*>& plots() const { return m_plots; }

signals:
    void pointed(int panel, QPointF point);
    void clicked(int panel, QPointF point);
    void boxed(int panel, QRectF box);

private:
    void showPanel(const Figure& figure, int index);
    void layOut(const Figure& figure);
    void shareScales();

    QString m_hint;
    QLabel* m_title;
    QGridLayout* m_grid;
    std::vector<PanelPlot*> m_plots;
    int m_columns = 0;
    bool m_hasColourBars = true;
    QWidget* m_companion = nullptr;
    Companion m_place = Companion::Hidden;
};

} // namespace halocline
