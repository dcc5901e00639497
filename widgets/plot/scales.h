#pragma once

#include "widgets/figure/figure.h"

#include <qwt_axis.h>
#include <qwt_text.h>

class QwtPlot;

namespace halocline {

/// The span of the values that an axis can show.
struct Span {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    void include(double value, bool log);

    /// Never empty, and with a margin unless the axis is tight.
    [[nodiscard]] Span padded(const FigureAxis& axis) const;
};

/// Sets an axis's scale, ticks and title. Very large or small numbers put a power of ten into the title.
void styleAxis(QwtPlot& plot, QwtAxis::Position position, const FigureAxis& axis, Span span);

QwtText plainText(std::string_view text, const QFont& font);

} // namespace halocline
