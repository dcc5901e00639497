#pragma once

#include "widgets/figure/figure.h"
#include "widgets/figure/span.h"

#include <qwt_axis.h>
#include <qwt_text.h>

class QwtPlot;

namespace halocline {

/// Sets an axis's scale, ticks and title. Very large or small numbers put a power of ten into the title. CF times show
/// as dates.
void styleAxis(QwtPlot& plot, QwtAxis::Position position, const FigureAxis& axis, Span span);

QwtText plainText(std::string_view text, const QFont& font);

} // namespace halocline
