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
    explicit FigureView(const QString& hint);

    void setFigure(Figure figure);

    /// With any slope guides where the user has dragged them.
    [[nodiscard]] Figure figure() const;
    [[nodiscard]] const std::vector<PanelPlot*>& plots() const { return m_plots; }

signals:
    void pointed(int panel, QPointF point);

private:
    QString m_hint;
    QLabel* m_title;
    QGridLayout* m_grid;
    std::vector<PanelPlot*> m_plots;
};

} // namespace halocline
