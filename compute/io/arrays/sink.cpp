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

template <class List>
List inOrder(const List& entries, const Shape& order)
{
    List ordered;
    for (const Index axis : order)
        ordered.push_back(entries[axis]);
    return ordered;
}

Shape inverseOf(const Shape& order)
{
    Shape inverse(order.size());
    for (Index place = 0; place < std::ssize(order); ++place)
        inverse[order[place]] = place;
    return inverse;
}

/// A box that is thin along the fastest axis would take a system call for every few numbers. The file then has the
/// axes that such boxes span last.
Shape fileOrderFor(const Box& box, const Shape& shape)
{
    constexpr Index shortestRun = 128;
    Shape order = indicesIn({0, std::ssize(shape)});
    if (runLength(box, shape) < std::min(shortestRun, product(shapeOf(box))))
        std::ranges::stable_partition(order, [&](Index axis) { return box[axis].size() < shape[axis]; });
    return order;
}

/// `permuted`, of values in memory.
SourcePtr permutedBox(Scalar type, const Box& box, const void* values, const Shape& order)
{
    const MemorySource borrowed(type, shapeOf(box), {std::shared_ptr<const void>(), values});
    return permuted(borrowed, order, {}).source(inOrder(shapeOf(box), order));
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
    , m_order(indicesIn({0, std::ssize(m_shape)}))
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
    if (m_file && m_written.empty())
        m_order = fileOrderFor(box, m_shape);
    m_written.push_back(box);
    const auto* const bytes = static_cast<const std::byte*>(values);
    if (!m_file)
        copyOverlap(bytes, box, memory(), wholeBox(m_shape), halocline::bytesOf(m_type));
    else if (std::ranges::is_sorted(m_order))
        writeToFile(box, m_shape, bytes);
    else
        writeToFile(inOrder(box, m_order), inOrder(m_shape, m_order),
                    permutedBox(m_type, box, values, m_order)->resident());
}

void Sink::writeToFile(const Box& box, const Shape& shape, const std::byte* values) const
{
    const Index start = startOf(box, shape);
    for (const Box& run : runsOf(shapeOf(box), runLength(box, shape))) {
        m_file->write((start + startOf(run, shape)) * halocline::bytesOf(m_type), bytesOf(run), values);
        values += bytesOf(run);
    }
}

void Sink::read(const Box& box, std::byte* out)
{
    const Box inFile = inOrder(box, m_order);
    stored(inOrder(m_shape, m_order))->read(inFile, out);
    if (!std::ranges::is_sorted(m_order))
        permutedBox(m_type, inFile, out, inverseOf(m_order))->read(wholeBox(shapeOf(box)), out);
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
    if (std::ranges::is_sorted(m_order) || m_room.isShare)
        return stored(std::move(shape));
    return permuted(*stored(inOrder(m_shape, m_order)), inverseOf(m_order), m_room).source(std::move(shape));
}

SourcePtr Sink::stored(Shape shape)
{
    if (m_file)
        return rawSource(m_file, 0, {isComplex(m_type) ? 'c' : 'f', halocline::bytesOf(m_type)}, std::move(shape));
    if (m_whole)
        return std::make_shared<MemorySource>(m_type, std::move(shape), m_whole);
    const std::byte* const values = memory();
    return std::make_shared<MemorySource>(m_type, std::move(shape), std::shared_ptr<const void>(m_block, values));
}

Sink permuted(const ArraySource& source, const Shape& order, Room room)
{
    Sink sink(source.type(), inOrder(source.shape(), order), std::move(room));
    switch (source.type()) {
    case Scalar::Float32: copyTiles<float>(source, order, sink); break;
    case Scalar::Float64: copyTiles<double>(source, order, sink); break;
    case Scalar::Complex64: copyTiles<std::complex<float>>(source, order, sink); break;
    case Scalar::Complex128: copyTiles<std::complex<double>>(source, order, sink); break;
    }
    return sink;
}

} // namespace halocline
