#pragma once

#include "compute/analysis/study.h"

namespace halocline {

/// A staggered field may have one more point along an axis than another. Drops such last points, so that all share
/// their wavenumbers, and returns a note if it does.
Names trimToOneSize(const Graph& graph, std::vector<Study::Quantity>& quantities, const Names& along);

/// The regions of a quantity whose spectra average to its spectrum at the kept points of another: its own, or else
/// those on either side. So the energy adds up to that of `tke`, which squares before it moves.
std::vector<Region> regionsAround(Study& study, const Patch& own, const Patch& first, const Names& consumed);

/// Half the sum of the means of each list of spectra. Throws UsageError unless they fit the first.
Variable energyOf(const std::vector<std::vector<Variable>>& spectra);

} // namespace halocline
