#pragma once

#include "compute/field/dataset.h"
#include "compute/request/request.h"

namespace halocline {

// What was read of a dataset and why, under a request's overrides. Each throws Error.

/// Fields on one grid are listed together, above one account of it.
std::string infoText(const Dataset& dataset, const Request& request);

std::string infoJson(const Dataset& dataset, const Request& request);

} // namespace halocline
