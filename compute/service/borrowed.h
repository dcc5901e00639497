#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// A copy that does not keep the files open. Reading it throws Error once the original has gone.
Dataset borrowedFrom(const std::shared_ptr<const Dataset>& original);

} // namespace halocline
