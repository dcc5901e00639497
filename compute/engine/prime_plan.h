#pragma once

#include "compute/engine/lowering.h"
#include "compute/engine/measure.h"
#include "compute/engine/selection.h"

namespace halocline {

/// The primes under `roots` whose means are unknown and depend on no other unknown mean, each with the region that
/// its mean is needed on: the selection along its own axes, and what the roots reach along the others.
std::vector<Patch> innermostPrimes(const Graph& graph, const Selection& selection, const KnownMeans& known,
                                   const std::vector<Patch>& roots);

/// Whether every measure is a small polynomial in primes about its own averaged axes, so that the means and the
/// measures can share one read.
bool fitsOnePass(const Graph& graph, const KnownMeans& known, const std::vector<Measure>& measures);

/// The patch of a node that lies on the grid of `outer`, or on fewer axes.
Patch patchWithin(const Graph& graph, const Patch& outer, NodeId node);

/// What a stage reads of its first operand, for a region of its outcome.
Patch operandPatch(const Stage& stage, const Region& wanted);

} // namespace halocline
