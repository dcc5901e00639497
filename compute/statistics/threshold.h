#pragma once

#include "compute/field/dataset.h"

namespace halocline {

/// A test that the voxels of an F map pass or fail: F above a limit, or a p value below one.
struct Threshold {
    Statistic tested = Statistic::F;
    double limit = 0;
    std::string text; ///< As typed.

    /// F where it passes, and gaps elsewhere. Throws UsageError if the map lacks what is tested.
    [[nodiscard]] Variable passing(const Dataset& map) const;

    /// How many voxels pass and from which F, or how near the best came.
    [[nodiscard]] std::string summary(const Dataset& map) const;
};

} // namespace halocline
