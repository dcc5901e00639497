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

constexpr std::size_t stepsAtOnce = 256;

/// What each of some voxels finds around it as it is added.
struct Surroundings {
    std::array<std::uint32_t, stepsAtOnce> cells{}; ///< Of the cube, those that are there already.
    std::array<std::uint32_t, stepsAtOnce> first{}; ///< One neighbour among them, or none.
    std::array<std::uint32_t, stepsAtOnce> others{}; ///< 0 if all neighbours are seen to be joined with that one.
};

/// With no branch, so that it runs in vectors. A face touches the most other cells, so its flood is the quickest.
template <int connectivity>
[[gnu::always_inline]] inline void floodEach(Surroundings& around)
{
    for (std::size_t step = 0; step < stepsAtOnce; ++step) {
        const std::uint32_t cells = around.cells[step];
        const std::uint32_t faces = cells & neighboursOfCentre<6>;
        const std::uint32_t starts = faces != 0 ? faces : cells & neighboursOfCentre<connectivity>;
        std::uint32_t part = around.first[step] = starts & (0 - starts);
#pragma GCC unroll 3
        for (int round = 0; round < 3; ++round)
            part = dilated<connectivity>(part) & cells;
        around.others[step] = cells & ~part & neighboursOfCentre<connectivity>;
    }
}

[[gnu::target_clones("avx2", "default")]] void floodAll(int connectivity, Surroundings& around)
{
    if (connectivity == 6)
        floodEach<6>(around);
    else if (connectivity == 18)
        floodEach<18>(around);
    else
        floodEach<26>(around);
}

} // namespace

Lattice::Lattice(std::vector<Axis> axes, int connectivity)
    : m_axes(std::move(axes))
    , m_connectivity(connectivity)
{
    std::erase_if(m_axes, [](const Axis& axis) { return axis.size == 1; });
    m_axes.insert(m_axes.begin(), 3 - m_axes.size(), Axis());
    // The fastest axis always has a rim, since a row of the cube is read as three bits.
    for (int axis = 2; axis >= 0 && (axis == 2 || m_axes[axis].size > 1); --axis) {
        m_strides[axis] = static_cast<std::int32_t>(m_places);
        // Rows start at whole bytes of a map of bits.
        m_places *= axis == 2 ? ceilDiv(m_axes[axis].size + 2, 8) * 8 : m_axes[axis].size + 2;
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

/// Neighbours that touch each other are of one part already. So most voxels look up one neighbour, and not 26.
template <int connectivity>
void ComponentTree::addAll(std::span<const std::int32_t> places)
{
    Surroundings around;
    for (std::size_t begin = 0; begin < places.size(); begin += stepsAtOnce) {
        const std::span some = places.subspan(begin, std::min(stepsAtOnce, places.size() - begin));
        for (std::size_t own = 0; own < some.size(); ++own) {
            around.cells[own] = cubeAround(some[own]);
            forEachImage(some[own], [this](std::uint32_t place) { m_added[place / 8] |= 1U << place % 8; });
        }
        floodAll(connectivity, around);
        const auto firstOf = [&, first = around.first.data()](std::size_t own) {
            return some[own] + m_lattice.m_offsets[std::countr_zero(first[own] | 1U << 26)];
        };
        for (std::size_t own = 0; own < some.size(); ++own) {
            __builtin_prefetch(&m_partAt[some[own]], 1);
            __builtin_prefetch(&m_partAt[firstOf(own)]);
        }
        for (std::size_t own = 0; own < some.size(); ++own) {
            const auto step = static_cast<std::int32_t>(begin + own);
            std::int32_t part = around.first[own] == 0 ? startPart() : join(-1, firstOf(own), step);
            for (std::uint32_t cells = around.others[own] == 0 ? 0 : around.cells[own];
                 (cells & around.others[own]) != 0;) {
                const int cell = std::countr_zero(cells & around.others[own]);
                cells = withoutPartOf<connectivity>(cell, cells);
                part = join(part, some[own] + m_lattice.m_offsets[cell], step);
            }
            m_parts[part].lastStep = step;
            forEachImage(some[own], [this, part](std::uint32_t place) { m_partAt[place] = part; });
        }
    }
}

inline std::int32_t ComponentTree::startPart()
{
    const auto part = static_cast<std::int32_t>(m_parts.size());
    m_parts.push_back({part, 0});
    return part;
}

inline std::int32_t ComponentTree::join(std::int32_t own, std::int32_t neighbour, std::int32_t step)
{
    const std::int32_t root = rootOf(m_partAt[neighbour]);
    if (root == own)
        return own;
    const std::int32_t last = m_parts[root].lastStep;
    const bool isLarger = own < 0 || m_sizes[last] > m_sizes[step];
    m_next[last] = step;
    m_sizes[step] += m_sizes[last];
    if (own >= 0)
        m_parts[isLarger ? own : root].mergedInto = isLarger ? root : own;
    return isLarger ? root : own;
}

inline std::uint32_t ComponentTree::cubeAround(std::int32_t place) const
{
    const auto start = static_cast<std::uint32_t>(place - 1);
    const std::uint8_t* const middle = &m_added[start / 8];
    const std::ptrdiff_t row = m_lattice.m_strides[1] >> 3;
    const std::ptrdiff_t plane = m_lattice.m_strides[0] >> 3;
    const auto bitsAt = [&](std::ptrdiff_t offset) {
        std::uint16_t bits = 0;
        std::memcpy(&bits, middle + offset, sizeof bits);
        return std::uint64_t{bits};
    };
    // The three rows of a plane are shifted together, and a product then puts their bits side by side.
    const auto square = [&](std::ptrdiff_t offset) {
        const std::uint64_t rows = bitsAt(offset - row) | bitsAt(offset) << 16 | bitsAt(offset + row) << 32;
        return static_cast<std::uint32_t>((rows >> start % 8 & 0x700070007U) * (1U << 26 | 1U << 13 | 1U) >> 26)
               & 0777U;
    };
    return (square(-plane) | square(0) << 9 | square(plane) << 18) & m_lattice.m_inside;
}

inline std::int32_t ComponentTree::rootOf(std::int32_t part)
{
    while (m_parts[part].mergedInto != part)
        part = m_parts[part].mergedInto = m_parts[m_parts[part].mergedInto].mergedInto;
    return part;
}

template <class Visit>
inline void ComponentTree::forEachImage(std::int32_t place, const Visit& visit) const
{
    if (m_wraps)
        visitImages(place, visit, 0);
    else
        visit(place);
}

/// A cell at one end of a periodic axis shows in the rim at the other.
template <class Visit>
void ComponentTree::visitImages(std::int32_t place, const Visit& visit, std::size_t axis) const
{
    if (axis == 3)
        return visit(place);
    visitImages(place, visit, axis + 1);
    const auto [size, wraps] = m_lattice.m_axes[axis];
    if (!wraps)
        return;
    const std::int32_t outer = axis == 0 ? 0 : m_lattice.m_strides[axis - 1];
    const Index index = (outer == 0 ? place : place % outer) / m_lattice.m_strides[axis];
    const auto turn = static_cast<std::int32_t>(size * m_lattice.m_strides[axis]);
    if (index == 1)
        visitImages(place + turn, visit, axis + 1);
    if (index == size)
        visitImages(place - turn, visit, axis + 1);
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
