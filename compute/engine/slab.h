#pragma once

#include "compute/device/device.h"
#include "compute/engine/domain.h"

namespace halocline {

/// The stored indices of one array that a slab holds: sorted ranges for each axis, in storage order.
using Footprint = std::vector<std::vector<Range>>;

/// What the points of `box` read of a variable, with the neighbours that stencils need.
Footprint footprintOf(const Variable& variable, const std::vector<Access>& accesses, const Box& box);

Footprint wholeFootprint(const Shape& shape);
Shape shapeOf(const Footprint& footprint);

/// Visits each box of it, with its place among the ranges put side by side.
void forEachPiece(const Footprint& footprint, const std::function<void(const Box& stored, const Box& local)>& visit);

/// Fills `out` densely with the ranges put side by side.
void readFootprint(const ArraySource& source, const Footprint& footprint, std::byte* out);

/// What the points of `within` read of an array whose footprint lies at `data`, with these strides.
Operand bindStored(const Access& access, const Box& within, const void* data, const Footprint& footprint,
                   const Shape& strides);

/// The data for one box of a domain, on the device.
struct Slab {
    struct Part {
        Footprint footprint;
        Buffer buffer;
        Shape strides; ///< In elements. Empty if it is dense.
    };

    const std::vector<Access>* accesses = nullptr;
    Box box;
    std::map<const Variable*, Part> parts;

    /// `within` is the slab's box or a part of it. Operands with no variable are left for the caller.
    [[nodiscard]] Kernel bind(const Program& program, const Box& within) const;
    [[nodiscard]] Kernel bind(const Program& program) const { return bind(program, box); }
    [[nodiscard]] Operand bind(const Access& access, const Box& within) const;
};

} // namespace halocline
