#pragma once

#include "compute/analysis/study.h"

namespace halocline {

/// The selected samples of a quantity, with that axis first, each smoothed by a Gaussian over the map's axes. A value
/// is the weighted mean of those around it that are no gaps, so nothing leaks in from outside the mask. The kernel ends
/// at four standard deviations, and wraps on periodic axes. Adds a note to `result`. Throws UsageError.
Variable smoothedSamples(Study& study, const Patch& patch, const std::string& sampleAxis,
                         const std::map<std::string, double>& widths, Result& result);

} // namespace halocline
