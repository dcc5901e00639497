#pragma once

#include "compute/field/box.h"

namespace halocline {

#define ANOVA_FUNCTION
#include "compute/cuda/kernels/anova.cuh"

} // namespace halocline
