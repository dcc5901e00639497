#pragma once

#include "compute/core/error.h"
#include "compute/field/range_tally.h"
#include "compute/io/arrays/bytes.h"
#include "compute/io/arrays/element_type.h"

#include <cmath>

namespace halocline {

/// A dense array at `offset`, last axis fastest. Throws Error at once if the bytes are too few.
SourcePtr rawSource(BytesPtr bytes, Index offset, ElementType element, Shape shape);

/// How stored numbers become values. Missing ones are recognised before scaling.
struct Packing {
    std::vector<double> missing;
    double validMin = -HUGE_VAL;
    double validMax = HUGE_VAL;
    double wrap = 0; ///< Positive where signed numbers stand for unsigned ones, and negative the other way round.
    double scale = 1;
    double offset = 0;
    std::shared_ptr<RangeTally> tally;

    /// A stored number, or a limit or marker of either sign, as the number that it stands for.
    [[nodiscard]] double wrapped(double stored) const
    {
        const bool hasWrongSign = wrap > 0 ? stored < 0 : stored >= -wrap / 2;
        return hasWrongSign ? stored + wrap : stored;
    }

    [[nodiscard]] bool scales() const { return scale != 1 || offset != 0; }
};

SourcePtr unpackedSource(SourcePtr stored, Packing packing);

/// The type that holds the values of each part's source. Throws Error if only some are complex.
template <class Part>
Scalar commonType(const std::vector<Part>& parts)
{
    Scalar type = parts.at(0).source->type();
    for (const Part& part : parts) {
        if (isComplex(type) != isComplex(part.source->type()))
            throw Error("Real and complex arrays cannot be joined.");
        type = std::max(type, part.source->type());
    }
    return type;
}
/// Like ArraySource::read, as the source's own type or a wider one.
void readAs(Scalar type, const ArraySource& source, const Box& box, std::byte* out);

/// The same array with its axes reversed.
SourcePtr transposedSource(SourcePtr source);

struct Layer {
    SourcePtr source;
};

/// Layers of one shape, along a new slowest axis. Float32 layers are widened if any is Float64.
SourcePtr stackedSource(std::vector<Layer> layers);

/// Calls `make` when it is first read, and keeps what that gives. For formats that can only be decoded whole.
SourcePtr lazySource(Scalar type, Shape shape, std::function<SourcePtr()> make);

} // namespace halocline
