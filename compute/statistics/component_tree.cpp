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

/// Cells of the cube, with those beside them along one axis.
template <int stride>
constexpr std::uint32_t widened(std::uint32_t cells)
{
    constexpr std::uint32_t first = stride == 1 ? 0111111111U : stride == 3 ? 0007007007U : 0000000777U;
    return cells | (cells & ~(first << 2 * stride)) << stride | (cells & ~first) >> stride;
}

/// Cells of the cube, with all that touch them.
template <int connectivity>
constexpr std::uint32_t dilated(std::uint32_t cells)
{
    if constexpr (connectivity == 6)
        return widened<1>(cells) | widened<3>(cells) | widened<9>(cells);
    else if constexpr (connectivity == 18)
        return widened<3>(widened<1>(cells)) | widened<9>(widened<1>(cells) | widened<3>(cells));
    else
        return widened<9>(widened<3>(widened<1>(cells)));
}

template <int connectivity>
constexpr std::uint32_t neighboursOfCentre = dilated<connectivity>(1U << cubeCentre);

/// Floods some cells of the cube from one of them, until no neighbour of the centre is left or the flood stops.
template <int connectivity>
inline std::uint32_t withoutPartOf(int cell, std::uint32_t cells)
{
    for (std::uint32_t part = 1U << cell;;) {
        const std::uint32_t near = dilated<connectivity>(part) & cells;
        part = dilated<connectivity>(near) & cells;
        if (part == near || (cells & ~part & neighboursOfCentre<connectivity>) == 0)
            return cells & ~part;
    }
}

} // namespace

Lattice::Lattice(std::vector<Axis> axes, int connectivity)
    : m_axes(std::move(axes))
    , m_connectivity(connectivity)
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
    std::ranges::fill(m_added, 0);
    m_parts.clear();
    m_sizes.assign(places.size(), 1);
    m_next.assign(places.size(), -1);
    if (m_lattice.m_connectivity == 6)
        addAll<6>(places);
    else if (m_lattice.m_connectivity == 18)
        addAll<18>(places);
    else
        addAll<26>(places);
}

template <int connectivity>
void ComponentTree::addAll(std::span<const std::int32_t> places)
{
    constexpr std::size_t ahead = 8;
    for (std::size_t step = 0; step < places.size(); ++step) {
        const std::int32_t later = places[std::min(step + ahead, places.size() - 1)];
        __builtin_prefetch(&m_partAt[later], 1);
        __builtin_prefetch(&m_partAt[later - m_lattice.m_strides[1]]);
        __builtin_prefetch(&m_partAt[later - m_lattice.m_strides[0]]);
        add<connectivity>(places[step], static_cast<std::int32_t>(step));
    }
}

/// Neighbours that touch each other are of one part already. So most voxels look up one neighbour, and not 26.
template <int connectivity>
inline void ComponentTree::add(std::int32_t place, std::int32_t step)
{
    constexpr std::uint32_t cachedFaces = 1U << 4 | 1U << 10 | 1U << 12 | 1U << 14;
    constexpr std::uint32_t neighbours = neighboursOfCentre<connectivity>;
    std::int32_t own = -1;
    for (std::uint32_t cells = cubeAround(place); (cells & neighbours) != 0;) {
        // A face touches the most other cells, so its flood ends soonest; and the first four are in the cache.
        const std::uint32_t faces = cells & neighboursOfCentre<6>;
        const std::uint32_t near = faces & cachedFaces;
        const std::uint32_t others = faces != 0 ? faces : cells & neighbours;
        const int cell = std::countr_zero(near != 0 ? near : others);
        cells = withoutPartOf<connectivity>(cell, cells);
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

inline std::uint32_t ComponentTree::cubeAround(std::int32_t place) const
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

inline std::int32_t ComponentTree::rootOf(std::int32_t part)
{
    while (m_parts[part].mergedInto != part)
        part = m_parts[part].mergedInto = m_parts[m_parts[part].mergedInto].mergedInto;
    return part;
}

inline void ComponentTree::mark(std::int32_t place, std::int32_t part)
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
    for (std::size_t step = 0; step < heights.size(); ++step) {
        const double top = heights[step];
        const double bottom = m_next[step] < 0 ? 0 : heights[m_next[step]];
        heights[step] = std::sqrt(m_sizes[step]) * (top * top * top - bottom * bottom * bottom) * (1.0 / 3);
    }
    for (std::size_t step = heights.size(); step-- > 0;)
        heights[step] += m_next[step] < 0 ? 0 : heights[m_next[step]];
}

} // namespace halocline
