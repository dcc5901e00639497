#pragma once

#include "compute/service/analyse.h"

namespace halocline {

struct DeviceCheck {
    std::string device;
    std::string subject;
    double tolerance = 0;
    double difference = 0;
    std::string failure; ///< Why there was no result.

    [[nodiscard]] bool passed() const { return failure.empty() && difference <= tolerance; }
    /// "ok", "WRONG" or "FAILED".
    [[nodiscard]] std::string verdict() const;
    [[nodiscard]] std::string details() const;
};

/// Holds every device to the demo's known answer, and every GPU to the CPU. A case that fails does not stop the rest.
std::vector<DeviceCheck> checkDevices(DevicePool& devices);

} // namespace halocline
