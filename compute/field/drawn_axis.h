#pragma once

#include "compute/field/box.h"

namespace halocline {

/// One spatial axis of a field that was sampled for drawing: thinned, ascending, and with its halo as a rim.
struct DrawnAxis {
    std::vector<double> edges; ///< One more than the drawn cells.
    std::vector<Range> cells; ///< The indices that each drawn cell stands for, counted after the halo.
    Range interior; ///< The drawn cells within the rim,
    Range selected; ///< and those that the selection touches.
    Index stride = 1;
};

} // namespace halocline
