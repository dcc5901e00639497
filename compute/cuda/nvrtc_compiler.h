#pragma once

#include <string>

namespace halocline {

/// Machine code for a card of compute capability `architecture` (90 for 9.0), or PTX for one newer than the compiler.
/// Needs no GPU. Throws DeviceError.
std::string compileWithNvrtc(const std::string& source, int architecture);

/// What, beside the source, decides the binary.
std::string nvrtcIdentity(int architecture);

} // namespace halocline
