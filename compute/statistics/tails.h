#pragma once

#include "compute/core/job.h"
#include "compute/field/values.h"

namespace halocline {

struct Tails {
    Values p, minusLog10;
};

/// `upperTail` and `minusLog10Tail` of a whole map, to within their own rounding.
Tails upperTails(std::span<const double> f, std::span<const double> df1, std::span<const double> df2,
                 const Job& job = {});

} // namespace halocline
