#pragma once

#include "compute/analysis/fourier/fourier_axes.h"

namespace halocline {

/// Welch's segments along one axis. A tail too short for a segment is left out.
struct Segments {
    Index length = 0;
    Index hop = 1;
    Index count = 1;

    /// Throws UsageError if the request's do not fit the axis.
    static Segments of(const Request& request, const FourierAxis& axis);

    /// The points that a run of them covers.
    [[nodiscard]] Range span(Range run) const { return {run.begin * hop, (run.end - 1) * hop + length}; }
};

/// Runs of segments along each axis that cover at most `mostPoints`, or one segment. Usually one has them all.
std::vector<Box> stretchesOf(const std::vector<Segments>& axes, Index mostPoints);

} // namespace halocline
