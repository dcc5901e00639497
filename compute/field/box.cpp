#include "compute/field/box.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace halocline {

Index product(const Shape& shape)
{
    return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies{});
}

Shape shapeOf(const Box& box)
{
    Shape shape(box.size());
    std::ranges::transform(box, shape.begin(), &Range::size);
    return shape;
}

Box wholeBox(const Shape& shape)
{
    Box box;
    for (const Index extent : shape)
        box.push_back({0, extent});
    return box;
}

Range hull(Range a, Range b)
{
    if (a.size() <= 0 || b.size() <= 0)
        return a.size() <= 0 ? b : a;
    return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

Shape indicesIn(Range range)
{
    Shape indices(range.size());
    std::iota(indices.begin(), indices.end(), range.begin);
    return indices;
}

Shape inFrontOf(Index extent, Shape shape)
{
    shape.insert(shape.begin(), extent);
    return shape;
}

Shape denseStrides(const Shape& shape)
{
    Shape strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), Index{1}, std::multiplies{});
    return strides;
}

Index offsetOf(const Shape& index, const Shape& strides)
{
    return std::inner_product(index.begin(), index.end(), strides.begin(), Index{0});
}

void forEachIndex(const Shape& shape, const std::function<void(const Shape&)>& visit)
{
    Shape index(shape.size());
    for (Index left = product(shape); left > 0; --left) {
        visit(index);
        for (auto axis = shape.size(); axis-- > 0;) {
            if (++index[axis] < shape[axis])
                break;
            index[axis] = 0;
        }
    }
}

std::vector<Box> tiles(const Box& box, const Shape& tile)
{
    Shape counts(box.size());
    std::ranges::transform(shapeOf(box), tile, counts.begin(), ceilDiv);
    std::vector<Box> result;
    forEachIndex(counts, [&](const Shape& index) {
        Box& part = result.emplace_back(box);
        for (std::size_t axis = 0; axis < box.size(); ++axis) {
            part[axis].begin += index[axis] * tile[axis];
            part[axis].end = std::min(part[axis].begin + tile[axis], box[axis].end);
        }
    });
    return result;
}

std::vector<Box> runsOf(const Shape& shape, Index most)
{
    Shape run(shape.size());
    for (auto axis = shape.size(); axis-- > 0;) {
        run[axis] = std::max<Index>(std::min(most, shape[axis]), 1);
        most = run[axis] < shape[axis] ? 1 : most / run[axis];
    }
    return tiles(wholeBox(shape), run);
}

Index startOf(const Box& box, const Shape& shape)
{
    Index start = 0;
    for (std::size_t axis = 0; axis < box.size(); ++axis)
        start = start * shape[axis] + box[axis].begin;
    return start;
}

void copyOverlap(const std::byte* from, const Box& fromBox, std::byte* to, const Box& toBox, Index elementBytes)
{
    const Shape fromStrides = denseStrides(shapeOf(fromBox));
    const Shape toStrides = denseStrides(shapeOf(toBox));
    Shape rows;
    for (std::size_t axis = 0; axis < fromBox.size(); ++axis) {
        const Index begin = std::max(fromBox[axis].begin, toBox[axis].begin);
        rows.push_back(std::min(fromBox[axis].end, toBox[axis].end) - begin);
        if (rows.back() <= 0)
            return;
        from += (begin - fromBox[axis].begin) * fromStrides[axis] * elementBytes;
        to += (begin - toBox[axis].begin) * toStrides[axis] * elementBytes;
    }
    const Index rowBytes = elementBytes * (rows.empty() ? 1 : std::exchange(rows.back(), 1));
    // Short rows would spend their time on the index of each.
    const std::size_t inner = std::max<std::size_t>(rows.size(), 2) - 2;
    const Index count = rows.size() < 2 ? 1 : std::exchange(rows[inner], 1);
    forEachIndex(rows, [&](const Shape& row) {
        std::byte* const target = to + offsetOf(row, toStrides) * elementBytes;
        const std::byte* const source = from + offsetOf(row, fromStrides) * elementBytes;
        std::memcpy(target, source, rowBytes);
        for (Index i = 1; i < count; ++i)
            std::memcpy(target + i * toStrides[inner] * elementBytes, source + i * fromStrides[inner] * elementBytes,
                        rowBytes);
    });
}

} // namespace halocline
