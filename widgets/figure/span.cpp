#include "widgets/figure/span.h"

#include <algorithm>

namespace halocline {

Index cellAt(const std::vector<double>& edges, double coordinate)
{
    return std::upper_bound(edges.begin() + 1, edges.end() - 1, coordinate) - edges.begin() - 1;
}

Span Span::padded(const FigureAxis& axis) const
{
    if (axis.limits)
        return {axis.limits->first, axis.limits->second};
    if (low > high)
        return {axis.log ? 0.1 : 0, 1};
    if (axis.log) {
        // Bins that hold only rounding would squeeze the rest into a corner.
        const double margin = axis.tight && low < high ? 1 : 2;
        return {std::max(low, high * 1e-12) / margin, high * margin};
    }
    const bool flat = high - low <= 1e-9 * std::abs(high);
    const double margin = flat ? (high == 0 ? 1 : std::abs(high) / 100) : axis.tight ? 0 : (high - low) / 20;
    return {low - margin, high + margin};
}

} // namespace halocline
