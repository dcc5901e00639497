#pragma once

#include "widgets/figure/figure.h"

class QwtPlot;

namespace halocline {

/// Veils what lies outside the panel's interior, and outlines its selection.
void attachRegions(QwtPlot& plot, const FigurePanel& panel);

} // namespace halocline
