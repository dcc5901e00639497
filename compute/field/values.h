#pragma once

#include "compute/field/walk.h"

namespace halocline {

/// The numbers of a result, which can be as many as a field has.
using Values = std::vector<double>;

/// The elements that the walks reach, last walk fastest. Each walk is one run. Costs nothing if that is `values` as
/// they are.
Values gathered(Values values, const std::vector<Walk>& walks);

} // namespace halocline
