#include "compute/engine/domain.h"

#include <algorithm>

namespace halocline {

Domain Domain::of(const Graph& graph, const Patch& patch, const Names& reduced, const Names& whole)
{
    const Node& node = graph[patch.node];
    Domain domain;
    for (std::size_t dim = 0; dim < node.grid.size(); ++dim) {
        const std::string key = node.grid[dim]->key();
        const Use use = contains(whole, key) ? Use::Whole : contains(reduced, key) ? Use::Reduce : Use::Keep;
        if (patch.region[dim].size() > 1)
            domain.axes.push_back({key, patch.region[dim].size(), use, patch.region[dim].isList()});
    }
    domain.reversed = !node.fields.empty() && node.fields.front()->columnMajor;
    if (domain.reversed)
        std::ranges::reverse(domain.axes);
    if (domain.axes.empty())
        domain.axes.emplace_back();
    return domain;
}

bool Domain::absorb(const Domain& other)
{
    const auto alike = [](const Axis& a, const Axis& b) {
        return a.key == b.key && a.use == b.use && a.listed == b.listed && std::abs(a.extent - b.extent) <= 2;
    };
    if (!std::ranges::equal(axes, other.axes, alike))
        return false;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        axes[axis].extent = std::max(axes[axis].extent, other.axes[axis].extent);
    return true;
}

int Domain::find(std::string_view key) const
{
    const auto found = std::ranges::find(axes, key, &Axis::key);
    return found == axes.end() ? -1 : static_cast<int>(found - axes.begin());
}

Shape Domain::shape() const
{
    Shape shape(axes.size());
    std::ranges::transform(axes, shape.begin(), &Axis::extent);
    return shape;
}

std::vector<bool> Domain::marks(Use use) const
{
    std::vector<bool> marked;
    for (const Axis& axis : axes)
        marked.push_back(axis.use == use);
    return marked;
}

AxisMap Domain::map(const std::string& key, const Indices& taken) const
{
    const int axis = taken.size() > 1 ? find(key) : -1;
    if (axis < 0)
        return {-1, Walk(1, taken.at(0), 0)};
    Walk walk = taken.walk();
    walk.append({axes[axis].extent - taken.size(), taken.at(taken.size() - 1), 0});
    return {axis, walk.sliced({0, axes[axis].extent})};
}

AxisMaps Domain::maps(const Grid& grid, const Region& region) const
{
    AxisMaps maps;
    for (std::size_t dim = 0; dim < grid.size(); ++dim)
        maps.push_back(map(grid[dim]->key(), region[dim]));
    return maps;
}

Shape Domain::cellStrides(const Shape& shape) const
{
    Shape strides(axes.size());
    Index stride = 1;
    for (auto axis = axes.size(); axis-- > 0;)
        if (axes[axis].use == Use::Keep)
            strides[axis] = std::exchange(stride, stride * shape[axis]);
    return strides;
}

Index Domain::cellCount() const
{
    Index count = 1;
    for (const Axis& axis : axes)
        count *= axis.use == Use::Keep ? axis.extent : 1;
    return count;
}

std::vector<Index> Domain::cellsIn(const Box& box) const
{
    const Shape strides = cellStrides(shape());
    std::vector<Walk> walks;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        if (axes[axis].use == Use::Keep)
            walks.emplace_back(box[axis].size(), box[axis].begin * strides[axis], strides[axis]);
    return combinedOffsets(walks);
}

std::vector<Walk> Domain::cellWalks(const Grid& grid, const Region& region) const
{
    const Shape strides = cellStrides(shape());
    std::vector<Walk> walks;
    for (std::size_t dim = 0; dim < grid.size(); ++dim)
        if (const int axis = find(grid[dim]->key()); axis >= 0 && axes[axis].use == Use::Keep)
            walks.emplace_back(region[dim].size(), 0, strides[axis]);
    return walks;
}

int AccessTable::slotOf(const Access& access)
{
    const auto [entry, isNew] = m_slots.try_emplace(access, static_cast<int>(m_accesses.size()));
    if (isNew)
        m_accesses.push_back(access);
    return entry->second;
}

} // namespace halocline
