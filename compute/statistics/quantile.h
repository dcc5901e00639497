#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace halocline {

/// The value of the nearest rank.
inline double quantile(std::vector<double> values, double fraction)
{
    std::ranges::sort(values);
    return values[std::lround(fraction * static_cast<double>(values.size() - 1))];
}

} // namespace halocline
