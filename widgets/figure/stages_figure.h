#pragma once

#include "widgets/figure/figure.h"

namespace halocline {

/// A stacked bar of the stages for each row of a comparison's table.
Figure stagesFigure(const Result& table);

} // namespace halocline
