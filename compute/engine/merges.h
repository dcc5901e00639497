#pragma once

#include "compute/core/team.h"
#include "compute/io/arrays/sink.h"

namespace halocline {

/// How the results of the processes of a team become one. What each refers to must outlive it.
using Merge = std::function<void(Team&)>;
using Merges = std::vector<Merge>;

/// Elementwise. Every process gets the outcome, also one that had no slab and so has no values.
Merge bySum(Values& values);
Merge byLargest(Values& values);

/// `takeOwn` gives a process's result as numbers, and leaves it empty. Every process then adds those of all, in the
/// order of their ranks.
Merge byAdding(std::function<Values()> takeOwn, std::function<void(const Values&)> add);

/// Only the first process gets the whole array, since only it writes.
Merge byCollecting(Sink& sink);

/// Does nothing in a team of one.
void mergeOver(Team& team, const Merges& merges);

/// The run of some boxes that falls to this process. The first has at least one.
std::vector<Box> ownShare(const Team& team, const std::vector<Box>& boxes);

} // namespace halocline
