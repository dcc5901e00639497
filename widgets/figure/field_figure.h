#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

/// Slices from above and from both sides through one cell, and the column through it.
Figure fieldFigure(const Result& result, const FigureOptions& options);

/// That cell, as z, y, x: the `at` setting, or else one near the middle that is not land.
Shape fieldCursor(const Result& result, const FigureOptions& options);

/// The axes of the result along the horizontal and the vertical of each panel. -1 stands for the values.
std::vector<std::array<int, 2>> fieldPanelAxes(const Result& result, const FigureOptions& options);

} // namespace halocline
