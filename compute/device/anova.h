#pragma once

#include "compute/field/box.h"

namespace halocline {

#define ANOVA_FUNCTION inline
#include "compute/device/anova.cuh"

} // namespace halocline
