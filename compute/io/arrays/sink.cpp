#include "compute/io/arrays/sink.h"

#include "compute/io/arrays/scratch_file.h"
#include "compute/io/arrays/sources.h"

#include <algorithm>

namespace halocline {
namespace {

/// The length of the runs that a box consists of in a dense array.
Index runLength(const Box& box, const Shape& shape)
{
    Index length = 1;
    for (auto axis = box.size(); axis-- > 0;) {
        length *= box[axis].size();
        if (box[axis].size() < shape[axis])
            break;
    }
    return length;
}

/// About as long along the fastest axes of the source as along those of the copy, so that runs are long in both.
Shape squareTile(const Shape& shape, const Shape& order, Index most)
{
    Shape tile(shape.size(), 1);
    const auto grow = [&](const Shape& axes) {
        const auto axis
            = std::find_if(axes.rbegin(), axes.rend(), [&](Index each) { return tile[each] < shape[each]; });
        if (axis != axes.rend() && 2 * product(tile) <= most)
            tile[*axis] = std::min(2 * tile[*axis], shape[*axis]);
    };
    for (Shape before; std::exchange(before, tile) != tile;) {
        grow(indicesIn({0, std::ssize(shape)}));
        grow(order);
    }
    return tile;
}

template <class Element>
void copyTiles(const ArraySource& source, const Shape& order, Sink& sink)
{
    constexpr Index tileBytes = Index{4} << 20;
    std::vector<Element> stored;
    for (const Box& tile :
         tiles(wholeBox(source.shape()), squareTile(source.shape(), order, tileBytes / sizeof(Element)))) {
        stored.resize(product(shapeOf(tile)));
        source.read(tile, reinterpret_cast<std::byte*>(stored.data()));
        const Shape strides = denseStrides(shapeOf(tile));
        Box target;
        std::vector<Walk> walks;
        for (const Index axis : order)
            walks.emplace_back(target.emplace_back(tile[axis]).size(), 0, strides[axis]);
        sink.fill(target, [&](void* values) { gather(stored.data(), walks, static_cast<Element*>(values)); });
    }
}

} // namespace

Sink::Sink(Scalar type, Shape shape, Room room)
    : m_type(type)
    , m_shape(std::move(shape))
    , m_room(std::move(room))
{
    if (m_room.onDisk)
        m_file = std::make_shared<ScratchFile>("The result", m_room.folder, bytesOf(wholeBox(m_shape)));
}

std::byte* Sink::memory()
{
    if (!m_block)
        m_block = m_room.allocate(bytesOf(wholeBox(m_shape)));
    return m_block.get();
}

void Sink::write(const Box& box, const void* values)
{
    m_written.push_back(box);
    const Index element = halocline::bytesOf(m_type);
    const auto* next = static_cast<const std::byte*>(values);
    if (!m_file)
        return copyOverlap(next, box, memory(), wholeBox(m_shape), element);
    const Index start = startOf(box, m_shape);
    for (const Box& run : runsOf(shapeOf(box), runLength(box, m_shape))) {
        m_file->write((start + startOf(run, m_shape)) * element, bytesOf(run), next);
        next += bytesOf(run);
    }
}

void Sink::take(const Box& box, std::shared_ptr<const void> values)
{
    if (m_file || box != wholeBox(m_shape))
        return write(box, values.get());
    m_written.push_back(box);
    m_whole = std::move(values);
}

void Sink::take(const Box& box, Values values)
{
    const auto owner = std::make_shared<Values>(std::move(values));
    take(box, std::shared_ptr<const void>(owner, owner->data()));
}

void Sink::fill(const Box& box, const std::function<void(void*)>& make)
{
    if (!m_file && runLength(box, m_shape) == product(shapeOf(box))) {
        m_written.push_back(box);
        return make(memory() + startOf(box, m_shape) * halocline::bytesOf(m_type));
    }
    const BlockPool::Block block = m_boxes.take(bytesOf(box));
    make(block.get());
    write(box, block.get());
}

SourcePtr Sink::source(Shape shape)
{
    m_boxes.dropIdle();
    if (m_file)
        return rawSource(m_file, 0, {isComplex(m_type) ? 'c' : 'f', halocline::bytesOf(m_type)}, std::move(shape));
    if (m_whole)
        return std::make_shared<MemorySource>(m_type, std::move(shape), m_whole);
    const std::byte* const values = memory();
    return std::make_shared<MemorySource>(m_type, std::move(shape), std::shared_ptr<const void>(m_block, values));
}

Sink permuted(const ArraySource& source, const Shape& order, Room room)
{
    Shape shape;
    for (const Index axis : order)
        shape.push_back(source.shape()[axis]);
    Sink sink(source.type(), shape, std::move(room));
    switch (source.type()) {
    case Scalar::Float32: copyTiles<float>(source, order, sink); break;
    case Scalar::Float64: copyTiles<double>(source, order, sink); break;
    case Scalar::Complex64: copyTiles<std::complex<float>>(source, order, sink); break;
    case Scalar::Complex128: copyTiles<std::complex<double>>(source, order, sink); break;
    }
    return sink;
}

} // namespace halocline
