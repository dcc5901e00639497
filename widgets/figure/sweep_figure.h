#pragma once

#include "compute/service/sweep.h"
#include "widgets/figure/figure.h"

namespace halocline {

/// Time against size for each device. Its title says where the GPU overtakes the CPU.
Figure sweepFigure(const Sweep& sweep);

} // namespace halocline
