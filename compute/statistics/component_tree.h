#pragma once

#include "compute/field/values.h"

#include <array>

namespace halocline {

/// Which cells of a map of one to three axes touch. Each cell has a place in a copy of the map with a rim around it.
class Lattice {
public:
    struct Axis {
        Index size = 1;
        bool wraps = false;
    };

    /// The axes run from slowest to fastest. Cells touch by faces (6), also by edges (18), or also by corners (26).
    /// Throws Error for a map whose places do not fit 31 bits.
    Lattice(std::vector<Axis> axes, int connectivity);

    [[nodiscard]] std::int32_t placeOf(Index cell) const;

private:
    friend class ComponentTree;

    /// A cell and its neighbours make a cube of 27, each with a bit in a mask.
    static constexpr int cube = 27;

    std::vector<Axis> m_axes; ///< Three.
    int m_connectivity;
    std::array<std::int32_t, 3> m_strides{}; ///< 0 along an axis of one cell, which has no rim.
    Index m_places = 1;
    std::array<std::int32_t, cube> m_offsets{};
    std::uint32_t m_inside = 0; ///< The cells of the cube that the map has axes for.
};

/// How the connected parts of a map grow and merge as a threshold falls. Step k adds the k-th highest voxel. For one
/// thread, which may use it again and again.
class ComponentTree {
public:
    explicit ComponentTree(const Lattice& lattice);

    /// Takes the places of some voxels, the highest first.
    void grow(std::span<const std::int32_t> places);

    /// The size of the part that holds a step's voxel, just after that step.
    [[nodiscard]] const std::vector<std::int32_t>& sizes() const { return m_sizes; }

    /// For each of the first `count` steps, the last of them that adds to its part.
    [[nodiscard]] std::vector<std::int32_t> lastSteps(Index count) const;

    /// Turns the positive height of each step into its TFCE: the exact integral of extent^0.5 · h² from 0 up to it.
    void enhance(std::span<double> heights) const;

private:
    struct Part {
        std::int32_t mergedInto;
        std::int32_t lastStep;
    };

    template <int connectivity>
    void addAll(std::span<const std::int32_t> places);
    std::int32_t startPart();

    /// Joins a step's part, or -1 while it has none, with that at a place. Gives the root of both.
    std::int32_t join(std::int32_t own, std::int32_t neighbour, std::int32_t step);
    [[nodiscard]] std::uint32_t cubeAround(std::int32_t place) const;
    std::int32_t rootOf(std::int32_t part);
    template <class Visit>
    void forEachImage(std::int32_t place, const Visit& visit) const;
    template <class Visit>
    void visitImages(std::int32_t place, const Visit& visit, std::size_t axis) const;

    const Lattice& m_lattice;
    bool m_wraps;
    std::vector<std::uint8_t> m_added; ///< A bit for each place.
    std::vector<std::int32_t> m_partAt; ///< For each place that has been added.
    std::vector<Part> m_parts;
    std::vector<std::int32_t> m_sizes;
    std::vector<std::int32_t> m_next; ///< For each step, the next that adds to its part, or -1.
};

} // namespace halocline
