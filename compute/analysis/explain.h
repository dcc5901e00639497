#pragma once

#include "compute/analysis/request.h"
#include "compute/field/dataset.h"
#include "compute/formula/definitions.h"

namespace halocline {

/// Where a quantity sits, its units and what its primes are about, under a request's settings. Reads no field.
/// Throws UsageError.
std::string explainQuantity(const Dataset& dataset, const Request& request, const std::string& quantity);

/// The named quantities that a dataset has the fields for.
std::vector<Definition> offeredQuantities(const Dataset& dataset, const Request& request);

} // namespace halocline
