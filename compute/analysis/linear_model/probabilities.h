#pragma once

#include "compute/analysis/linear_model/voxel_maps.h"

namespace halocline {

/// Adds what follows from each voxel's own test: p, −log10 p and the score; t if the maps have an effect; and the
/// family-wise p if there are maxima, which are strengths.
void addProbabilities(Maps& maps, Tail tail, const std::optional<NullMaxima>& maxima, const Room& room, const Job& job);

/// This ranks the whole map, and so holds it in memory. The least p of many groupings is a p value again after
/// Bonferroni's factor.
SourcePtr falseDiscoveryMap(const ArraySource& p, Index groupings, const Room& room, const Job& job);

} // namespace halocline
