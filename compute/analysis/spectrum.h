#pragma once

#include "compute/analysis/request.h"
#include "compute/engine/engine.h"
#include "compute/field/dataset.h"

namespace halocline {

/// One-sided power densities, and cross-spectra if the request asks, each with its Parseval ratio.
Result spectrum(const Dataset& dataset, const Request& request, Engine& engine);

/// The full complex transform of one quantity, in NumPy's order and scaling.
Result fourierTransform(const Dataset& dataset, const Request& request, Engine& engine);

} // namespace halocline
