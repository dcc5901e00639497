#pragma once

#include "compute/formats/bytes.h"
#include "compute/formats/element_type.h"

#include <cmath>

namespace halocline {

/// A dense array at `offset`, last axis fastest. Throws Error at once if the bytes are too few.
SourcePtr rawSource(BytesPtr bytes, Index offset, ElementType element, Shape shape);

/// How stored numbers become values. Missing ones are recognised before scaling.
struct Packing {
    std::vector<double> missing;
    double validMin = -HUGE_VAL;
    double validMax = HUGE_VAL;
    double wrap = 0; ///< Added to negative numbers, which stand for large unsigned ones.
    double scale = 1;
    double offset = 0;

    [[nodiscard]] bool scales() const { return scale != 1 || offset != 0; }
};

SourcePtr unpackedSource(SourcePtr stored, Packing packing);

/// The type that holds the values of both. Throws Error if only one is complex.
Scalar widerOf(Scalar a, Scalar b);
/// Like ArraySource::read, as the source's own type or a wider one.
void readAs(Scalar type, const ArraySource& source, const Box& box, std::byte* out);

/// The same array with its axes reversed.
SourcePtr transposedSource(SourcePtr source);

/// One entry of a stack: a whole source, or one index of its slowest axis.
struct Layer {
    SourcePtr source;
    std::optional<Index> index;
};

/// Layers of one shape, along a new slowest axis. Float32 layers are widened if any is Float64.
SourcePtr stackedSource(std::vector<Layer> layers);

} // namespace halocline
