#pragma once

#include "widgets/figure/figure.h"
#include "widgets/figure/span.h"

#include <qwt_axis.h>
#include <qwt_text.h>

class QwtInterval;
class QwtPlot;

namespace halocline {

/// Sets an axis's scale, ticks and title. Very large or small numbers put a power of ten into the title. CF times show
/// as dates.
void styleAxis(QwtPlot& plot, QwtAxis::Position position, const FigureAxis& axis, Span span);

/// Ticks at these places only, each with its label.
void setOwnTicks(QwtPlot& plot, QwtAxis::Position position, const QwtInterval& shown,
                 std::map<double, std::string> labels, bool withMarks);

/// Gives the low and the high end of the colour bar a point of this colour, unless it is invalid.
void pointColourBar(QwtPlot& plot, const std::array<QColor, 2>& colours);

QwtText plainText(std::string_view text, const QFont& font);

/// For what the user typed, and nothing else: it sets any TeX.
QwtText typedText(const std::string& text, const QFont& font);

} // namespace halocline
