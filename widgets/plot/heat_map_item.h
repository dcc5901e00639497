#pragma once

#include "widgets/figure/figure.h"

class QwtPlot;

namespace halocline {

/// Draws a map on its true, possibly stretched, cells, and its colour bar. Signed values get a map that diverges
/// about zero.
void attachHeatMap(QwtPlot& plot, const HeatMap& map, bool withColourBar);

/// NaN outside the map.
double valueAt(const HeatMap& map, const std::vector<double>& values, double x, double y);

} // namespace halocline
