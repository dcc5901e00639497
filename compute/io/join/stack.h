#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// Files of one sample each, along a new slowest axis named "sample". Throws Error, naming the files, unless they
/// share their fields, grid and orientation.
Dataset stackSamples(const std::vector<Dataset>& files);

/// Throws Error unless two fields lie on the same voxels.
void requireSameGrid(const Dataset& first, const Variable& field, const Dataset& other, const Variable& otherField);

} // namespace halocline
