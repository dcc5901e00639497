#pragma once

#include "compute/field/box.h"

namespace halocline {

/// Copies a caller's memory from a card, once the work on CUDA's legacy default stream is done. Any thread may call it.
/// Throws DeviceError.
void copyFromCard(int ordinal, const void* device, void* host, Index bytes);

} // namespace halocline
