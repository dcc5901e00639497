#pragma once

#include "compute/field/array_source.h"

#include <functional>

namespace halocline {

/// A part of a source, and its place in a larger array.
struct Piece {
    SourcePtr source;
    Box place;
    Shape corner; ///< The index in the source of the place's first element; empty for the source's own first.
};

/// One array of pieces that do not overlap. What none covers is missing.
SourcePtr mosaicSource(Shape shape, std::vector<Piece> pieces);

/// The first of some copies of an array, each with the name of its file. When it is first read, it throws Error
/// unless they are all the same.
SourcePtr agreedSource(std::string what, std::vector<std::pair<std::string, SourcePtr>> copies);

SourcePtr windowSource(SourcePtr source, const Box& box);

/// An array stored as a regular grid of chunks, which are decoded side by side.
struct Chunking {
    Scalar type = Scalar::Float64;
    Shape shape;
    Shape chunk;
    bool readsWhole = true; ///< Otherwise a part of a chunk costs only its share.
    /// The chunk at an index of the grid, from any thread. One at the far edge may stop at the array's end.
    std::function<SourcePtr(const Shape& index)> fetch;
};

/// Throws Error for a chunk of more than 4 GiB that must be read whole.
SourcePtr chunkedSource(Chunking chunking);

SourcePtr constantSource(Scalar type, Shape shape, std::complex<double> value);

} // namespace halocline
