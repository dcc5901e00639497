#pragma once

#include "compute/bench/workloads.h"
#include "compute/service/analyse.h"

namespace halocline {

/// Times are in seconds.
struct Measurement {
    double median = 0; ///< Of the kernels, from the first launch until the result is complete on the device.
    double spread = 0; ///< The interquartile range.
    double whole = 0; ///< The median of the whole analysis, with planning, download and the labelled result.
    double bandwidth = 0; ///< Bytes per second, measured just before.
    double floor = 0;
    double error = 0;
    int samples = 0;
};

/// Warms up, which also leaves the data on the device, then times runs with the processor's caches flushed.
/// Throws Error if the result is wrong.
Measurement measure(const Trial& trial, DevicePool& devices, Device& device);

} // namespace halocline
