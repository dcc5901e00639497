#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// Joins the files `NAME_rank0`, `NAME_rank1` and so on of a distributed Oceananigans run into one domain, without
/// their halos. Other files pass through. Throws Error if the ranks leave a hole.
std::vector<Dataset> joinRanks(const std::vector<Dataset>& files);

} // namespace halocline
