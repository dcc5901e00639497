#include "compute/engine/planner.h"

#include <algorithm>

namespace halocline {
namespace {

/// With fewer points for each cell, merging a slab's sums costs more than making them.
constexpr Index leastPointsPerCell = 64;

/// Shrinks the slowest axes of the given uses until their extents multiply to at most `limit`.
void cut(Shape& slab, const Domain& domain, bool keptOnly, Index limit, const Shape& granules)
{
    const auto counts = [&](std::size_t axis) { return !keptOnly || domain.axes[axis].use == Use::Keep; };
    for (std::size_t axis = 0; axis < slab.size(); ++axis) {
        if (!counts(axis) || domain.axes[axis].use == Use::Whole)
            continue;
        Index others = 1;
        for (std::size_t other = 0; other < slab.size(); ++other)
            others *= other != axis && counts(other) ? slab[other] : 1;
        if (others * slab[axis] <= limit)
            return;
        const Index granule = granules[axis];
        const Index extent = std::clamp(limit / others / granule * granule, std::min(granule, slab[axis]), slab[axis]);
        // Equal parts, so that the last slab is not a sliver.
        slab[axis] = granule > 1 ? extent : ceilDiv(slab[axis], ceilDiv(slab[axis], extent));
    }
}

} // namespace

std::vector<Box> slabsOf(const Shape& domain, const Shape& slab, const Granules& granules)
{
    Box shifted = wholeBox(domain);
    for (std::size_t axis = 0; axis < domain.size(); ++axis)
        if (slab[axis] < domain[axis] && slab[axis] % granules.extents[axis] == 0)
            shifted[axis].begin = -granules.phases[axis];
    std::vector<Box> slabs = tiles(shifted, slab);
    for (Box& box : slabs)
        for (Range& range : box)
            range.begin = std::max<Index>(range.begin, 0);
    return slabs;
}

Shape planSlabShape(const Domain& domain, const SlabLimits& limits)
{
    Shape slab = domain.shape();
    const Shape anywhere(slab.size(), 1);
    const Index pointsPerCell = product(slab) / domain.cellCount();
    const Index preferred = std::min(limits.preferredPoints, limits.mostPoints);
    cut(slab, domain, true, preferred / std::min(pointsPerCell, leastPointsPerCell), limits.granules);
    cut(slab, domain, true, limits.mostCells, anywhere);
    cut(slab, domain, false, preferred, limits.granules);
    cut(slab, domain, false, limits.mostPoints, anywhere);
    return slab;
}

} // namespace halocline
