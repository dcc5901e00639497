#pragma once

#include "compute/core/job.h"
#include "compute/field/values.h"

namespace halocline {

/// The upper tail of the F distribution.
double upperTail(double f, double df1, double df2);

/// Its −log10, which stays finite where the tail underflows.
double minusLog10Tail(double f, double df1, double df2);

struct Tails {
    Values p, minusLog10;
};

/// Both, for a whole map.
Tails upperTails(const Values& f, const Values& df1, const Values& df2, const Job& job);

} // namespace halocline
