#pragma once

#include "compute/field/dataset.h"
#include "compute/request/request.h"

namespace halocline {

/// The dataset with the request's axis roles, halos, locations and topology in place of the file's.
///  Throws UsageError.
Dataset withOverrides(Dataset dataset, const Request& request);

} // namespace halocline
