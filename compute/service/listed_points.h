#pragma once

#include "compute/field/dataset.h"
#include "compute/request/request.h"

#include <functional>

namespace halocline {

/// Runs a request once for each point that its selection lists, as in `z=@-8,@-20`, and puts the results together in
/// that order. So what lies between the points is neither read nor counted. Throws UsageError unless the axis is kept.
Result forListedPoints(const Dataset& dataset, const Request& request,
                       const std::function<Result(const Request&)>& run);

} // namespace halocline
