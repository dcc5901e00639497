#pragma once

#include "compute/engine/domain.h"
#include "compute/field/result.h"

namespace halocline {

/// A weighted mean that is wanted of a patch.
struct Measure {
    Patch patch;
    Names over;
    NodeId weight = noNode;
    NodeId keep = noNode; ///< Only points where this is true count.
    std::vector<NodeId> companions; ///< Nor do points where any of these has a gap.
    bool extremes = false;
    bool count = false;
};

/// One entry for each cell, in the order of the patch's own grid.
struct Statistics {
    Values mean, min, max, count;
};

} // namespace halocline
