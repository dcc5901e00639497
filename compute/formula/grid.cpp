#include "compute/formula/grid.h"

#include "compute/core/error.h"
#include "compute/core/text.h"

#include <algorithm>

namespace halocline {
namespace {

bool liesBetween(double node, double low, double high, const Dimension& dim)
{
    const auto from = [&](double other) {
        return dim.metric == Metric::Longitude ? std::remainder(node - other, 360) : node - other;
    };
    const bool isAtAnEnd = std::min(std::abs(from(low)), std::abs(from(high))) <= 1e-3 * std::abs(high - low);
    return isAtAnEnd || !(from(low) * from(high) > 0);
}

} // namespace

int findAxis(const Grid& grid, std::string_view key)
{
    const auto found = std::ranges::find(grid, key, &Dimension::key);
    return found == grid.end() ? -1 : static_cast<int>(found - grid.begin());
}

const Dimension* axisOf(const Grid& grid, std::string_view key)
{
    const int axis = findAxis(grid, key);
    return axis < 0 ? nullptr : grid[axis];
}

Grid withAxis(Grid grid, const Dimension* dim)
{
    grid.at(findAxis(grid, dim->key())) = dim;
    return grid;
}

Grid mergeGrids(const Grid& first, const Grid& second)
{
    Grid merged = first;
    auto insertAt = merged.begin();
    for (const Dimension* dim : second) {
        const int axis = findAxis(merged, dim->key());
        const auto place = axis < 0 ? merged.insert(insertAt, dim) : merged.begin() + axis;
        const bool isLonger = (*place)->size == 1 && dim->size > 1;
        if (dim->isResampled() == (*place)->isResampled() ? isLonger : dim->isResampled())
            *place = dim;
        insertAt = place + 1;
    }
    // A path stands for both horizontal axes.
    if (std::ranges::count(merged, Resampled::Path, &Dimension::resampled) > 0)
        std::erase_if(merged, [](const Dimension* dim) { return dim->role == Role::Y; });
    return merged;
}

bool needsMove(const Dimension& from, const Dimension& to)
{
    if (&from == &to || from.size == 1)
        return false;
    if (from.isResampled() && !to.isResampled())
        throw UsageError("Values on the new axis {} cannot be moved back onto the model's own.", from.name);
    if (to.isResampled() && !from.isResampled())
        return true;
    const bool sameCells = from.size == to.size && from.first == to.first && from.location == to.location;
    if (sameCells && (from.nodes.empty() || to.nodes.empty()))
        return false;
    if (const auto [own, other] = std::ranges::mismatch(to.nodes, from.nodes); sameCells && own != to.nodes.end())
        throw UsageError("The operands lie on different {} axes: one has {} where the other has {}.{}", to.key(), *own,
                         *other, to.isSpatial() ? " If one of them is staggered, say so with --location." : "");
    const Index shift = lowNeighbourShift(from, to);
    if (from.location == to.location || shift < -1 || to.size + shift > from.size)
        throw UsageError("The operands lie on different {} axes: '{}' with {} {}s, and '{}' with {} {}s. If one of "
                         "them is staggered, say so with --location; if one has a halo, with --halo.",
                         to.key(), to.name, to.size, nameOf(to.location), from.name, from.size, nameOf(from.location));
    requireAlternating(from, to);
    return true;
}

void requireAlternating(const Dimension& from, const Dimension& to)
{
    if (!from.hasCoordinates() || !to.hasCoordinates() || from.units != to.units || from.location == to.location
        || from.isResampled() || to.isResampled())
        return;
    const Index shift = lowNeighbourShift(from, to);
    // Axes that were rolled together have one jump.
    int jumpsLeft = from.ordered || to.ordered ? 0 : 1;
    for (Index i = std::max<Index>(-shift, 0); i < to.size && i + shift + 1 < from.size; ++i)
        if (!liesBetween(to.node(i), from.node(i + shift), from.node(i + shift + 1), to) && jumpsLeft-- == 0)
            throw UsageError(
                "The centres and faces of {} do not line up: '{}' has {:g} where '{}' has {:g} and {:g} on "
                "its two sides. If one of them was cut, sorted or rolled, do the same to the other.",
                to.key(), to.name, to.node(i), from.name, from.node(i + shift), from.node(i + shift + 1));
}

Index lowNeighbourShift(const Dimension& from, const Dimension& to)
{
    return to.first - from.first - (to.location == Location::Face ? 1 : 0);
}

std::string describe(const Grid& grid)
{
    Names parts;
    for (const Role role : {Role::X, Role::Y, Role::Z})
        if (const int axis = findAxis(grid, nameOf(role));
            axis >= 0 && grid[axis]->size > 1 && !grid[axis]->isResampled())
            parts.push_back(fmt::format("{} {}s", nameOf(role), nameOf(grid[axis]->location)));
    return join(parts);
}

} // namespace halocline
