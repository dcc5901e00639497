#pragma once

#include "compute/service/compare.h"
#include "compute/service/sweep.h"

namespace halocline {

/// A row for the first run and for the repeats of each device.
Dataset tableOf(const Comparison& comparison);
/// A row for each size, and a column of seconds for each way of running.
Dataset tableOf(const Sweep& sweep);

/// What the kernels did each second: operations if the run counts them, and else bytes.
inline double rateOf(const Timings& timings)
{
    return (timings.flops > 0 ? timings.flops : timings.bytes) / timings.compute;
}

} // namespace halocline
