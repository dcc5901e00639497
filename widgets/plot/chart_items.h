#pragma once

#include "widgets/figure/figure.h"

#include <QPolygonF>

class QImage;
class QwtPlot;
class QwtScaleMap;

namespace halocline {

/// Fills the polygons of a map's chart, each in the colour of its cell in the map's values.
void paintMosaic(const HeatMap& map, const std::function<std::uint32_t(Index)>& colourOf, const QwtScaleMap& x,
                 const QwtScaleMap& y, QImage& image);

/// Coasts and the graticule.
void attachGeography(QwtPlot& plot, const HeatMap& map);

/// Has the axes mark where the graticule meets the frame, as the plot is zoomed now.
void markGraticule(QwtPlot& plot, const Chart& chart);

/// The stretches of a line between its gaps, in pixels.
std::vector<QPolygonF> strokesOf(const MapLine& line, const QwtScaleMap& x, const QwtScaleMap& y);

} // namespace halocline
