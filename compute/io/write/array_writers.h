#pragma once

#include "compute/core/files.h"
#include "compute/field/dataset.h"

namespace halocline {

// The formats that hold one bare array, with its axes in the order of the input. Each writes a variable of the
// dataset, or one derived from it, a run at a time.

/// In the variable's own precision.
void writeNpy(const Dataset& dataset, const Variable& variable, OutputFile& file);

/// A real variable, on the input's geometry. An F map carries its intent and degrees of freedom.
void writeNifti(const Dataset& dataset, const Variable& variable, OutputFile& file);

} // namespace halocline
