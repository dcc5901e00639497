#pragma once

#include "compute/device/device.h"

namespace halocline {

/// Operations per second of the device's matrix product, on the largest problem that it finishes in a moment.
double measureArithmetic(Device& device, const Job& job);

} // namespace halocline
