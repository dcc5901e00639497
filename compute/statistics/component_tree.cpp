#include "compute/statistics/component_tree.h"

#include "compute/core/error.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace halocline {
namespace {

constexpr int cubeCentre = 13;

std::array<int, 3> stepsInCube(int cell)
{
    return {cell / 9 - 1, cell / 3 % 3 - 1, cell % 3 - 1};
}

bool touchInCube(int a, int b, int connectivity)
{
    int differing = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const int apart = std::abs(stepsInCube(a)[axis] - stepsInCube(b)[axis]);
        if (apart > 1)
            return false;
        differing += apart;
    }
    return differing > 0 && differing <= (connectivity == 6 ? 1 : connectivity == 18 ? 2 : 3);
}

} // namespace

Lattice::Lattice(std::vector<Axis> axes, int connectivity)
    : m_axes(std::move(axes))
{
    std::erase_if(m_axes, [](const Axis& axis) { return axis.size == 1; });
    m_axes.insert(m_axes.begin(), 3 - m_axes.size(), Axis());
    // The fastest axis always has a rim, since a row of the cube is read as three bits.
    for (std::size_t axis = 3; axis-- > 0 && (axis == 2 || m_axes[axis].size > 1);) {
        m_strides[axis] = static_cast<std::int32_t>(m_places);
        m_places *= m_axes[axis].size + 2;
        if (m_places > std::numeric_limits<std::int32_t>::max())
            throw Error("Clusters and TFCE take maps of up to 2 billion voxels. Select a part of this one.");
    }
    for (int cell = 0; cell < cube; ++cell) {
        bool isInside = true;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            m_offsets[cell] += stepsInCube(cell)[axis] * m_strides[axis];
            isInside = isInside && (stepsInCube(cell)[axis] == 0 || m_strides[axis] > 0);
        }
        m_inside |= isInside && cell != cubeCentre ? 1U << cell : 0;
        for (int other = 0; other < cube; ++other)
            m_touching[cell] |= touchInCube(cell, other, connectivity) ? 1U << other : 0;
    }
}

std::int32_t Lattice::placeOf(Index cell) const
{
    Index place = 0;
    for (std::size_t axis = 3; axis-- > 0; cell /= m_axes[axis].size)
        place += (cell % m_axes[axis].size + 1) * m_strides[axis];
    return static_cast<std::int32_t>(place);
}

ComponentTree::ComponentTree(const Lattice& lattice)
    : m_lattice(lattice)
    , m_wraps(std::ranges::any_of(lattice.m_axes, &Lattice::Axis::wraps))
    , m_added(lattice.m_places / 8 + 2)
    , m_partAt(lattice.m_places)
{
}

void ComponentTree::grow(std::span<const std::int32_t> places)
{
    constexpr std::size_t ahead = 8;
    std::ranges::fill(m_added, 0);
    m_parts.clear();
    m_sizes.assign(places.size(), 1);
    m_next.assign(places.size(), -1);
    for (std::size_t step = 0; step < places.size(); ++step) {
        __builtin_prefetch(&m_partAt[places[std::min(step + ahead, places.size() - 1)]], 1);
        add(places[step], static_cast<std::int32_t>(step));
    }
}

/// Neighbours that touch each other are of one part already. So most voxels look up one neighbour, and not 26.
void ComponentTree::add(std::int32_t place, std::int32_t step)
{
    constexpr std::uint32_t ownRow = 7U << 12;
    const std::uint32_t neighbours = m_lattice.m_touching[cubeCentre];
    std::int32_t own = -1;
    for (std::uint32_t cells = cubeAround(place); (cells & neighbours) != 0;) {
        // The voxel's own row is in the cache.
        const int cell = std::countr_zero(cells & neighbours & ((cells & ownRow) != 0 ? ownRow : ~0U));
        cells = withoutPartOf(cell, cells);
        const std::int32_t root = rootOf(m_partAt[place + m_lattice.m_offsets[cell]]);
        if (root == own)
            continue;
        const std::int32_t last = m_parts[root].lastStep;
        const bool isLarger = own < 0 || m_sizes[last] > m_sizes[step];
        m_next[last] = step;
        m_sizes[step] += m_sizes[last];
        if (own >= 0)
            m_parts[isLarger ? own : root].mergedInto = isLarger ? root : own;
        own = isLarger ? root : own;
    }
    if (own < 0) {
        own = static_cast<std::int32_t>(m_parts.size());
        m_parts.push_back({own, step});
    }
    m_parts[own].lastStep = step;
    mark(place, own);
    if (m_wraps)
        markImages(place, own, 0);
}

std::uint32_t ComponentTree::cubeAround(std::int32_t place) const
{
    std::uint32_t cells = 0;
#pragma GCC unroll 9
    for (int first = 0; first < Lattice::cube; first += 3) {
        const auto start = static_cast<std::uint32_t>(place + m_lattice.m_offsets[first]);
        std::uint16_t bits = 0;
        std::memcpy(&bits, &m_added[start / 8], sizeof bits);
        cells |= (bits >> start % 8 & 7U) << first;
    }
    return cells & m_lattice.m_inside;
}

/// Floods the cube from one of its cells, until no neighbour of the centre is left or the flood stops.
std::uint32_t ComponentTree::withoutPartOf(int cell, std::uint32_t cells) const
{
    std::uint32_t front = 1U << cell;
    cells &= ~front;
    while (front != 0 && (cells & m_lattice.m_touching[cubeCentre]) != 0) {
        const std::uint32_t reached = m_lattice.m_touching[std::countr_zero(front)] & cells;
        cells ^= reached;
        front = (front & (front - 1)) | reached;
    }
    return cells;
}

std::int32_t ComponentTree::rootOf(std::int32_t part)
{
    while (m_parts[part].mergedInto != part)
        part = m_parts[part].mergedInto = m_parts[m_parts[part].mergedInto].mergedInto;
    return part;
}

void ComponentTree::mark(std::int32_t place, std::int32_t part)
{
    m_added[place / 8] |= 1U << place % 8;
    m_partAt[place] = part;
}

/// A cell at one end of a periodic axis shows in the rim at the other.
void ComponentTree::markImages(std::int32_t place, std::int32_t part, std::size_t axis)
{
    if (axis == 3)
        return mark(place, part);
    markImages(place, part, axis + 1);
    const auto [size, wraps] = m_lattice.m_axes[axis];
    if (!wraps)
        return;
    const Index index = place / m_lattice.m_strides[axis] % (size + 2);
    const auto turn = static_cast<std::int32_t>(size * m_lattice.m_strides[axis]);
    if (index == 1)
        markImages(place + turn, part, axis + 1);
    if (index == size)
        markImages(place - turn, part, axis + 1);
}

std::vector<std::int32_t> ComponentTree::lastSteps(Index count) const
{
    std::vector<std::int32_t> last(count);
    for (auto step = static_cast<std::int32_t>(count); step-- > 0;)
        last[step] = m_next[step] >= 0 && m_next[step] < count ? last[m_next[step]] : step;
    return last;
}

/// From a step down to the next of its part, the extent is constant, and the integral is a difference of cubes.
void ComponentTree::enhance(std::span<double> heights) const
{
    for (double& height : heights)
        height *= height * height / 3;
    for (std::size_t step = 0; step < heights.size(); ++step)
        heights[step] = std::sqrt(m_sizes[step]) * (heights[step] - (m_next[step] < 0 ? 0 : heights[m_next[step]]));
    for (std::size_t step = heights.size(); step-- > 0;)
        heights[step] += m_next[step] < 0 ? 0 : heights[m_next[step]];
}

} // namespace halocline
