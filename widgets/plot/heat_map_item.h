#pragma once

#include "widgets/figure/figure.h"

class QwtPlot;

namespace halocline {

/// Land, and whatever else has no value.
constexpr std::uint32_t landColour = 0xc9c4bb;

/// Draws the map of a panel on its true cells, with all that lies over it, and its colour bar.
void attachHeatMap(QwtPlot& plot, const FigurePanel& panel, bool withColourBar);

} // namespace halocline
