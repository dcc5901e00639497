#pragma once

#include "compute/service/analyse.h"

namespace halocline {

struct DeviceRun {
    DeviceInfo device;
    Timings first; ///< With nothing kept on the device.
    Timings repeat; ///< The same request again, from whatever the device kept: the run of median total.
    double difference = 0; ///< From the CPU's result, as `largestDifference` gives it.
    std::string failure;
    int repeats = 0;
    double spread = 0; ///< The interquartile range of the repeats' totals.
    double limit = 0; ///< Measured: operations per second if the request counts them, and else bytes per second.
};

struct Comparison {
    Result result; ///< The CPU's.
    std::vector<DeviceRun> runs; ///< The CPU first.
    std::string whyNoGpu;
};

/// Runs a request on every device. The fault of a GPU is reported in its run.
Comparison compareDevices(const Dataset& dataset, Request request, DevicePool& devices, const Job& job = {});

} // namespace halocline
