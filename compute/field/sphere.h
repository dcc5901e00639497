#pragma once

#include <numbers>

namespace halocline {

constexpr double radiansPerDegree = std::numbers::pi / 180;

/// In metres. It serves where a file states none.
constexpr double earthRadius = 6371e3;

} // namespace halocline
