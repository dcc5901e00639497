#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

namespace halocline {

using Index = std::int64_t;
using Shape = std::vector<Index>;

constexpr double gap = std::numeric_limits<double>::quiet_NaN();

/// Half-open.
struct Range {
    Index begin = 0;
    Index end = 0;

    [[nodiscard]] Index size() const { return end - begin; }
    auto operator<=>(const Range&) const = default;
};

/// One range per axis, slowest first.
using Box = std::vector<Range>;

constexpr Index ceilDiv(Index a, Index b)
{
    return (a + b - 1) / b;
}

Index product(const Shape& shape);
Shape shapeOf(const Box& box);
Box wholeBox(const Shape& shape);
Range hull(Range a, Range b);

/// Each index of a range, ascending.
Shape indicesIn(Range range);
/// With one more axis, the slowest.
Shape inFrontOf(Index extent, Shape shape);

/// Strides in elements of a dense array whose last axis is the fastest.
Shape denseStrides(const Shape& shape);

Index offsetOf(const Shape& index, const Shape& strides);

/// Visits every index of `shape`, last axis fastest.
void forEachIndex(const Shape& shape, const std::function<void(const Shape&)>& visit);

/// Covers `box` with tiles of at most `tile`, last axis fastest.
std::vector<Box> tiles(const Box& box, const Shape& tile);

/// Covers a dense array, in order, with boxes of at most `most` elements that are each one run of it.
std::vector<Box> runsOf(const Shape& shape, Index most);

/// Where the first element of a box lies in a dense array.
Index startOf(const Box& box, const Shape& shape);

/// Copies the part that two dense arrays share. Their boxes say where each lies in a common index space.
void copyOverlap(const std::byte* from, const Box& fromBox, std::byte* to, const Box& toBox, Index elementBytes);

} // namespace halocline
