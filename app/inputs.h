#pragma once

#include "compute/analysis/request.h"
#include "compute/field/dataset.h"

namespace halocline {

/// The request's files as one dataset, or the demo if it names none. Throws Error.
Dataset openInputs(const Request& request);

} // namespace halocline
