#pragma once

#include "widgets/figure/figure.h"

#include <cmath>

namespace halocline {

/// The cell between ascending edges that holds a coordinate, or the nearest.
Index cellAt(const std::vector<double>& edges, double coordinate);

/// The span of the values that an axis can show.
struct Span {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    void include(double value, bool log)
    {
        if (std::isfinite(value) && (!log || value > 0)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }

    /// Never empty, and with a margin unless the axis is tight. The axis's own limits come first.
    [[nodiscard]] Span padded(const FigureAxis& axis) const;
};

} // namespace halocline
