#pragma once

#include "widgets/plot/scales.h"

#include <QColor>

namespace halocline {

/// From a palette that readers with any colour vision can tell apart.
QColor curveColour(int index);

/// Draws the curves of a panel, with their bands, and a legend in the emptiest corner.
void attachCurves(QwtPlot& plot, const FigurePanel& panel, Span x, Span y);

} // namespace halocline
