#pragma once

#include "compute/bench/workloads.h"

namespace halocline {

Trial middleAxisTransform(Index shrink);
Trial spectrumAlongX(Index shrink);
Trial spectrumAlongY(Index shrink);
Trial radialSpectrum(Index shrink);

} // namespace halocline
