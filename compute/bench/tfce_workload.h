#pragma once

#include "compute/bench/workloads.h"

namespace halocline {

Trial shuffledTfce(Index shrink);

} // namespace halocline
