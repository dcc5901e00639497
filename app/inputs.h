#pragma once

#include "compute/field/dataset.h"
#include "compute/request/request.h"

namespace halocline {

/// The request's files as one dataset, or the demo if it names none. Throws Error.
Dataset openInputs(const Request& request);

} // namespace halocline
