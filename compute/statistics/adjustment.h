#pragma once

#include "compute/field/model_report.h"

namespace halocline {

/// A voxel's values, one for each of the model's samples, less what the untested terms contribute to their fit. So the
/// differences between their groups, or their slope, are the tested effect. Gaps stay gaps.
std::vector<double> adjustedValues(const ModelReport& model, std::vector<double> values);

} // namespace halocline
