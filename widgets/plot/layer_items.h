#pragma once

#include "widgets/figure/figure.h"

class QwtPlot;

namespace halocline {

class PanelPlot;

// What is drawn over a map. The items read from it, so it must outlive them.

/// At round levels, each with its number.
void attachContours(PanelPlot& plot, const HeatMap& map);

/// With a key in a corner.
void attachArrows(QwtPlot& plot, const Arrows& arrows);

/// Dots over the cells that the map's stipple marks.
void attachStipple(QwtPlot& plot, const HeatMap& map);

} // namespace halocline
