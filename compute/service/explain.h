#pragma once

#include "compute/field/dataset.h"
#include "compute/formula/definitions.h"
#include "compute/request/request.h"

namespace halocline {

/// Where a quantity sits, its units and what its primes are about, under a request's settings. Reads no field.
/// Throws UsageError.
std::string explainQuantity(const Dataset& dataset, const Request& request, const std::string& quantity);

/// The named quantities that a dataset has the fields for.
std::vector<Definition> offeredQuantities(const Dataset& dataset, const Request& request);

} // namespace halocline
