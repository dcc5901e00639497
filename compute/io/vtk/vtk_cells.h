#pragma once

#include "compute/field/dataset.h"
#include "compute/field/values.h"

#include <array>

namespace halocline {

/// The points of a structured grid that is curved, with x fastest.
struct CurvedGrid {
    std::array<Index, 3> points{};
    Values positions; ///< x, y and z of each.

    /// The coordinates along each axis, if the grid is rectilinear after all.
    [[nodiscard]] std::optional<std::array<Values, 3>> rectilinear() const;

    /// For each point, the length along an axis, the area of its level, or its volume: by the steps along `axes`. With
    /// `ofCells`, for each cell instead.
    [[nodiscard]] Values sizes(const std::vector<int>& axes, bool ofCells) const;
};

} // namespace halocline
