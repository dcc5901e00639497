#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

class PanelPlot;

/// Land, and whatever else has no value.
constexpr std::uint32_t landColour = 0xc9c4bb;

/// Draws the map of a plot's panel on its true cells, with all that lies over it, and its colour bar.
void attachHeatMap(PanelPlot& plot, bool withColourBar);

} // namespace halocline
