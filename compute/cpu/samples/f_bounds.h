#pragma once

#include "compute/cpu/samples/sample_ops.h"

namespace halocline {

constexpr Index floatsPerPanel = panelBytes / sizeof(float);

/// A panel's width of float32 sums for each group, of voxels whose values sum to 0 and whose squares sum to 1.
struct GroupSums {
    const float* counts = nullptr;
    const float* sums = nullptr;
    const float* squares = nullptr; ///< For Welch's F, and otherwise null.
    Index groups = 0;
    Index samples = 0;
};

/// For each voxel, a value that its exact F does not pass, whatever the rounding in the sums. It is infinite or NaN
/// where that rounding hides the spread.
std::array<float, floatsPerPanel> boundsOfF(const GroupSums& sums);

} // namespace halocline
