#pragma once

#include "compute/analysis/request.h"
#include "compute/field/dataset.h"

namespace halocline {

/// The dataset with the request's axis roles, halos, locations and topology in place of the file's.
/// Throws UsageError.
Dataset withOverrides(Dataset dataset, const Request& request);

} // namespace halocline
