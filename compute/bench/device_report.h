#pragma once

#include "compute/bench/bench.h"
#include "compute/bench/device_checks.h"

namespace halocline {

struct BenchRow {
    BenchWorkload workload;
    DeviceInfo device;
    Measurement measurement;
    std::string failure; ///< Why there is no measurement.
};

/// Measures every workload on every device, and tells `progress` of each as it ends. A row that fails does not stop the
/// rest. `shrink` is as for BenchWorkload::prepare.
std::vector<BenchRow> benchDevices(DevicePool& devices, const std::function<void(const BenchRow&)>& progress,
                                   Index shrink = 1);

/// One page of Markdown, with the devices, their drivers, and every check and figure.
std::string deviceReport(const std::string& version, DevicePool& devices, const std::vector<DeviceCheck>& checks,
                         const std::vector<BenchRow>& rows);

} // namespace halocline
