#pragma once

#include "compute/analysis/analyses.h"
#include "compute/field/result.h"
#include "compute/service/device_pool.h"

namespace halocline {

/// Runs a request on a dataset as its reader gave it. The job brings cancellation and progress; its limits come from
/// the request. Throws Error and Cancelled.
Result analyse(const Dataset& dataset, const Request& request, DevicePool& devices, Job job = {});

} // namespace halocline
