#pragma once

#include "compute/analysis/fourier/fourier_axes.h"

namespace halocline {

/// Gives the axes of a spectrum their steps in the length of --per. Without that, makes the steps of a radial spectrum
/// comparable where a step along x is another length than one along y. Throws UsageError.
void measureSteps(Study& study, const Request& request, const Patch& patch, std::vector<FourierAxis>& axes);

} // namespace halocline
