#pragma once

#include "compute/device/program.h"
#include "compute/field/walk.h"

namespace halocline {

/// Real values in a device's memory. The element for a point is found by adding one offset from each walk.
struct Operand {
    const void* data = nullptr;
    bool single = false; ///< float, or else double.
    std::vector<Walk> walks; ///< One for each axis of the kernel. Each starts at 0.
};

/// A program bound to data, over a box of points whose axes run from slowest to fastest in memory.
struct Kernel {
    const Program* program = nullptr;
    std::vector<Operand> operands;
    Shape extents; ///< Never empty.

    /// The fastest axis that is longer than 1, along which neighbours in memory lie.
    [[nodiscard]] std::size_t rowAxis() const
    {
        std::size_t axis = extents.size() - 1;
        while (axis > 0 && extents[axis] == 1)
            --axis;
        return axis;
    }

    /// For each instruction, whether its value can differ between points along an axis.
    [[nodiscard]] std::vector<bool> variesAlong(std::size_t axis) const;
};

enum class Reduction {
    Sum,
    Min, ///< Passes over gaps; +inf if there is nothing else.
    Max, ///< Passes over gaps; -inf if there is nothing else.
    Any, ///< For a value that is the same at every point of a cell.
};

/// Reduces each output of a kernel over some axes, in float64. Each combination of the other axes is a cell.
struct ReduceTask {
    Kernel kernel;
    std::vector<bool> reduced; ///< For each axis.
    std::vector<Reduction> reductions; ///< For each output.

    /// The number of cells, or of points in each.
    [[nodiscard]] Index count(bool ofReduced) const
    {
        Index total = 1;
        for (std::size_t axis = 0; axis < reduced.size(); ++axis)
            total *= reduced[axis] == ofReduced ? kernel.extents[axis] : 1;
        return total;
    }

    /// The same task on the fewest axes: those of one point go, and neighbours that are contiguous join.
    [[nodiscard]] ReduceTask simplified() const;
};

} // namespace halocline
