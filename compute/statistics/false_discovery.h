#pragma once

#include "compute/core/job.h"
#include "compute/field/values.h"

namespace halocline {

/// Benjamini and Hochberg's q, of the p values times `factor` and capped at 1. NaN stays NaN, and is not a test.
Values falseDiscoveryRates(std::span<const double> p, double factor = 1, const Job& job = {});

} // namespace halocline
