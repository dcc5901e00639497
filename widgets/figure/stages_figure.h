#pragma once

#include "compute/service/compare.h"
#include "widgets/figure/figure.h"

namespace halocline {

/// A stacked bar of the stages for the first run and the repeats of each device.
Figure stagesFigure(const Comparison& comparison);

} // namespace halocline
