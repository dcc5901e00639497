#pragma once

#include "compute/field/dataset.h"
#include "compute/request/request.h"

namespace halocline {

struct LabelledFile;

/// A request's files as one dataset. For an F map, and for NIfTI images, each of several files is a sample. Otherwise
/// they are joined. Reads no field. Throws Error.
Dataset openFiles(const Request& request);

/// A caller's arrays as a dataset, with the grids, masks and weights that the request takes from files.
Dataset openArrays(const LabelledFile& arrays, const Request& request);

/// Whether two requests take the same grids, masks and weights from files.
bool sameSideInputs(const Request& a, const Request& b);

/// Whether two requests open the same dataset.
bool sameInputs(const Request& a, const Request& b);

} // namespace halocline
