#pragma once

#include "widgets/figure/figure.h"

#include <qwt_plot_layout.h>

namespace halocline {

class PanelPlot;

/// Puts a plot's frame where those of its neighbours line up with it, and gives a map its true shape.
class FrameLayout final : public QwtPlotLayout {
public:
    FrameLayout();

    QMarginsF leastMargins; ///< Between the plot's box and its frame.
    double aspect = 0; ///< If set, the frame's height over its width.

    /// What the plot's own labels need in a box of this size.
    QMarginsF neededMargins(const QwtPlot& plot, QSizeF size);

    void activate(const QwtPlot* plot, const QRectF& box, Options options) override;
};

/// A panel's place in the grid of its figure.
struct Slot {
    int row = 0;
    int column = 0;
    int span = 1;
    PanelPlot* plot = nullptr; ///< Null for a place that another widget takes.
};

/// With no plots yet.
std::vector<Slot> slotsOf(const Figure& figure);

/// Of a panel whose frame has a shape of its own: its height over its width. Otherwise 0.
double aspectOf(const FigurePanel& panel);

/// The box of each slot. Frames line up in rows and columns, and are equally wide but for maps beside curves.
std::vector<QRectF> arrange(const std::vector<Slot>& places, const QRectF& area);

/// Neighbouring maps on one scale share the bar of the last.
bool needsColourBar(const Figure& figure, std::size_t panel);

} // namespace halocline
