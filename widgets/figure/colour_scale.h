#pragma once

#include "widgets/figure/figure.h"

#include <cstdint>

namespace halocline {

/// How values become colours, for flat maps and the 3D view alike.
struct ColourScale {
    double low = 0;
    double high = 1;
    bool log = false;
    bool diverges = false;
    std::vector<std::uint32_t> stops; ///< 0xRRGGBB, evenly spaced.

    /// From 0 to 1, or NaN for a gap.
    [[nodiscard]] double fraction(double value) const;
    [[nodiscard]] std::uint32_t colourAt(double fraction) const;
};

/// The colours diverge about zero where that is the middle of the values, or where a diverging map is asked for.
ColourScale colourScaleOf(const HeatMap& map);
/// Of its underlay.
ColourScale greyScaleOf(const HeatMap& map);

/// Gives maps the limits that span them all.
void shareColourScale(std::span<FigurePanel> maps);

/// The 0.5th and the 99.5th percentile, so that a few outliers do not take the colours.
std::pair<double, double> robustLimits(std::vector<double> values, bool log);

} // namespace halocline
