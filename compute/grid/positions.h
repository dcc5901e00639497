#pragma once

#include "compute/field/dataset.h"
#include "compute/field/values.h"

namespace halocline {

/// Longitude or Latitude for an array of such coordinates, by its attributes or its usual name; else Linear.
Metric angleKindOf(const std::string& name, const Attributes& attributes);

/// The longitudes and latitudes of some horizontal points, where those are not the coordinates of axes.
struct Positions {
    Variable longitude, latitude;

    [[nodiscard]] const std::vector<Dimension>& dims() const { return latitude.dims; }

    /// Whether its last two dimensions are x and y, in either order.
    [[nodiscard]] bool isLattice() const;
};

/// Every such pair in a dataset.
std::vector<Positions> positionsIn(const Dataset& dataset);

/// How many degrees one unit of a longitude or a latitude is.
double degreesPerUnit(const Variable& angles);

/// Of the whole array, or of a box.
Values degreesOf(const Variable& angles, const std::optional<Box>& box = {});

/// Up to `count` indices along one of the last two dimensions, from `begin`, with all of the other; and the first of
/// any dimension before those.
Box stripOf(const Positions& positions, Role role, Index begin, Index count);

} // namespace halocline
