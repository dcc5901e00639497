#include "compute/engine/slab.h"

#include <algorithm>

namespace halocline {
namespace {

/// The stored indices that the points of `box` read along one dimension.
Walk storedIndices(const AxisMap& map, const Box& box)
{
    if (map.axis < 0)
        return map.walk;
    const Range range = box[map.axis];
    return map.pinned ? Walk(range.size(), map.walk.at(range.begin + range.size() / 2), 0) : map.walk.sliced(range);
}

std::vector<Range> merged(std::vector<Range> ranges)
{
    std::ranges::sort(ranges);
    std::vector<Range> result;
    for (const Range& range : ranges) {
        if (result.empty() || range.begin > result.back().end)
            result.push_back(range);
        else
            result.back() = hull(result.back(), range);
    }
    return result;
}

Walk localIndices(const Walk& stored, const std::vector<Range>& ranges)
{
    Walk local;
    for (Walk::Run run : stored.runs()) {
        Index before = 0;
        auto range = ranges.begin();
        for (; run.start >= range->end; ++range)
            before += range->size();
        run.start += before - range->begin;
        local.append(run);
    }
    return local;
}

} // namespace

Footprint footprintOf(const Variable& variable, const std::vector<Access>& accesses, const Box& box)
{
    Footprint footprint(variable.dims.size());
    for (std::size_t dim = 0; dim < variable.dims.size(); ++dim) {
        std::vector<Range> ranges;
        for (const Access& access : accesses) {
            const Walk indices = access.variable == &variable ? storedIndices(access.maps[dim], box) : Walk();
            for (const Walk::Run& run : indices.runs())
                ranges.push_back({run.start, run.start + (run.count - 1) * run.step + 1});
        }
        ranges = merged(std::move(ranges));
        // Taking a thin halo along keeps the read contiguous, which is several times faster than skipping it.
        const Index size = variable.dims[dim].size;
        if (variable.storageAxis(dim) > 0 && !StagedSource::of(variable) && 4 * ranges.front().size() >= 3 * size)
            ranges = {{0, size}};
        footprint[variable.storageAxis(dim)] = std::move(ranges);
    }
    return footprint;
}

Footprint wholeFootprint(const Shape& shape)
{
    Footprint footprint;
    for (const Index extent : shape)
        footprint.push_back({{0, extent}});
    return footprint;
}

Shape shapeOf(const Footprint& footprint)
{
    Shape shape;
    for (const auto& ranges : footprint) {
        shape.push_back(0);
        for (const Range& range : ranges)
            shape.back() += range.size();
    }
    return shape;
}

void forEachPiece(const Footprint& footprint, const std::function<void(const Box& stored, const Box& local)>& visit)
{
    Shape pieces;
    for (const auto& ranges : footprint)
        pieces.push_back(std::ssize(ranges));
    forEachIndex(pieces, [&](const Shape& piece) {
        Box stored;
        Box local;
        for (std::size_t axis = 0; axis < piece.size(); ++axis) {
            const Range range = stored.emplace_back(footprint[axis][piece[axis]]);
            const Index begin = localIndices(Walk(1, range.begin, 0), footprint[axis]).at(0);
            local.push_back({begin, begin + range.size()});
        }
        visit(stored, local);
    });
}

void readFootprint(const ArraySource& source, const Footprint& footprint, std::byte* out)
{
    const Box whole = wholeBox(shapeOf(footprint));
    forEachPiece(footprint, [&](const Box& stored, const Box& local) {
        if (local == whole)
            return source.read(stored, out);
        std::vector<std::byte> block(product(shapeOf(stored)) * bytesOf(source.type()));
        source.read(stored, block.data());
        copyOverlap(block.data(), local, out, whole, bytesOf(source.type()));
    });
}

Operand bindStored(const Access& access, const Box& within, const void* data, const Footprint& footprint,
                   const Shape& strides)
{
    Operand operand;
    for (const Range& range : within)
        operand.walks.emplace_back(range.size(), 0, 0);
    if (!access.variable)
        return operand;

    const Scalar type = access.variable->source->type();

    Index start = access.component;
    for (std::size_t dim = 0; dim < access.maps.size(); ++dim) {
        const AxisMap& map = access.maps[dim];
        const std::size_t axis = access.variable->storageAxis(dim);
        const Walk offsets = localIndices(storedIndices(map, within), footprint[axis])
                                 .mapped(strides[axis] * (isComplex(type) ? 2 : 1), 0);
        // Walks start from 0, so that fields of one shape share them.
        start += offsets.at(0);
        if (map.axis >= 0)
            operand.walks[map.axis] = offsets.mapped(1, -offsets.at(0));
    }
    operand.single = isSingle(type);
    operand.data = static_cast<const std::byte*>(data) + start * (operand.single ? 4 : 8);
    return operand;
}

Operand Slab::bind(const Access& access, const Box& within) const
{
    const Part& part = access.variable ? parts.at(access.variable) : Part();
    return bindStored(access, within, part.buffer.get(), part.footprint,
                      part.strides.empty() ? denseStrides(shapeOf(part.footprint)) : part.strides);
}

Kernel Slab::bind(const Program& program, const Box& within) const
{
    Kernel kernel{&program, {}, shapeOf(within)};
    for (const int slot : program.sources)
        kernel.operands.push_back(bind((*accesses)[slot], within));
    return kernel;
}

} // namespace halocline
