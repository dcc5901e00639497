#pragma once

#include "compute/engine/domain.h"

namespace halocline {

struct SlabLimits {
    Index preferredPoints = 1; ///< Passed only to keep granules or whole axes in one piece.
    Index mostPoints = 1;
    Index mostCells = 1;
    Shape granules; ///< For each axis, the extent that the files can only read whole.
};

/// The extents of the slabs that a pass is cut into. They pass the limits only if the whole axes alone do.
Shape planSlabShape(const Domain& domain, const SlabLimits& limits);

struct Granules {
    Shape extents;
    Shape phases; ///< How far into a granule the domain starts, as after a halo.
};

/// Covers a domain with slabs of at most `slab`, which end where granules do.
std::vector<Box> slabsOf(const Shape& domain, const Shape& slab, const Granules& granules);

} // namespace halocline
