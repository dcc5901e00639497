#pragma once

#include "compute/analysis/linear_model/permutation_test.h"

namespace halocline {

/// Raises each shuffle's entry of `largest` to its largest F among voxels that a device cannot scan, since their
/// degrees of freedom or their weights change with the shuffle: those with gaps, and all under Welch's test.
void shuffleOnHost(const SortedDesign& design, const Shuffles& shuffles, const Vectors& voxels, bool welch,
                   const Job& job, std::vector<double>& largest);

} // namespace halocline
