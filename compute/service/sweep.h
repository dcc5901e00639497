#pragma once

#include "compute/field/dataset.h"
#include "compute/request/request.h"
#include "compute/service/device_pool.h"

namespace halocline {

/// One device's median seconds at each size.
struct SweepSeries {
    DeviceInfo device;
    std::vector<double> resident; ///< With the fields on the device already.
    std::vector<double> withTransfers;
};

struct Sweep {
    std::vector<double> bytes; ///< Of field data, ascending.
    std::vector<SweepSeries> series; ///< The CPU first.
    std::string whyNoGpu;

    /// The size from which `seconds` stays below the CPU's, between the two measured sizes around it.
    [[nodiscard]] std::optional<double> overtakesAt(const std::vector<double>& seconds) const;
};

/// Repeats a request on ever smaller corners of its selection, down to a few points along each spatial axis. Reading
/// files and compiling are left out of the times. Throws Error and Cancelled.
Sweep sweepSizes(const Dataset& dataset, Request request, DevicePool& devices, const Job& job = {});

} // namespace halocline
