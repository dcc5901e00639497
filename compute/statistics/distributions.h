#pragma once

#include "compute/field/box.h"

namespace halocline {

/// The upper tail of the F distribution.
double upperTail(double f, double df1, double df2);

/// Its −log10, which stays finite where the tail underflows.
double minusLog10Tail(double f, double df1, double df2);

} // namespace halocline
