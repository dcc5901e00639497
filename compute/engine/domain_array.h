#pragma once

#include "compute/engine/domain.h"
#include "compute/engine/engine.h"
#include "compute/io/arrays/sink.h"

namespace halocline {

/// For the arrays of a result that has this many bytes in all: memory if they fit the limit, and else the disk.
Room roomFor(Engine& engine, double bytes);

/// An array of a result, filled a slab at a time in the storage order of the fields.
class DomainArray {
public:
    enum class Covers { Points, Cells };

    DomainArray(const Domain& domain, Covers covers, Scalar type, const Room& room, Index valuesEach = 1);

    Sink& sink() { return m_sink; }

    /// The part of the sink for a box of the domain.
    [[nodiscard]] Box boxOf(const Box& slab) const;

    /// With its axes in the order of the grid. `shape` may have axes of one point too.
    SourcePtr finish(const Shape& shape);

    /// Puts values in the order of the grid into the sink.
    void takeFromGrid(const Box& slab, Values values);

private:
    /// The axes of the sink, with those of the domain reversed.
    [[nodiscard]] Shape reversal() const;

    Domain m_domain;
    Covers m_covers;
    Index m_valuesEach;
    Room m_room;
    Sink m_sink;
};

} // namespace halocline
