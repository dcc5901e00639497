#pragma once

#include "widgets/figure/figure.h"

#include <QPolygonF>

class QwtPlot;
class QwtScaleMap;

namespace halocline {

/// Coasts and the graticule.
void attachGeography(QwtPlot& plot, const HeatMap& map);

/// Has the axes mark where the graticule meets the frame, as the plot is zoomed now.
void markGraticule(QwtPlot& plot, const Chart& chart);

/// The stretches of a line between its gaps, in pixels.
std::vector<QPolygonF> strokesOf(const MapLine& line, const QwtScaleMap& x, const QwtScaleMap& y);

} // namespace halocline
