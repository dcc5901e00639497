#include "compute/io/arrays/pieces.h"

#include "compute/core/error.h"
#include "compute/io/arrays/sources.h"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <tbb/parallel_for.h>

namespace halocline {
namespace {

constexpr double largestChunkBytes = 0x1p32;

void fill(Scalar type, Index count, std::complex<double> value, std::byte* out)
{
    const auto as = [&]<class T>(T element) { std::fill_n(reinterpret_cast<T*>(out), count, element); };
    if (isComplex(type))
        isSingle(type) ? as(std::complex<float>(value)) : as(value);
    else
        isSingle(type) ? as(static_cast<float>(value.real())) : as(value.real());
}

/// Where a part starts in a dense box, if it is one run there.
std::optional<Index> runWithin(const Box& part, const Box& box)
{
    const Shape strides = denseStrides(shapeOf(box));
    Index first = 0;
    Index last = 0;
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
        first += (part[axis].begin - box[axis].begin) * strides[axis];
        last += (part[axis].end - 1 - box[axis].begin) * strides[axis];
    }
    return last - first + 1 == product(shapeOf(part)) ? std::optional(first) : std::nullopt;
}

/// Fills the part of `out`, a dense `box`, that the piece covers.
void readPiece(const Piece& piece, const Box& box, Scalar type, std::byte* out)
{
    Box shared;
    Box stored;
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
        const Range place = piece.place[axis];
        const Range both{std::max(place.begin, box[axis].begin), std::min(place.end, box[axis].end)};
        if (both.size() <= 0)
            return;
        const Index shift = (piece.corner.empty() ? 0 : piece.corner[axis]) - place.begin;
        shared.push_back(both);
        stored.push_back({both.begin + shift, both.end + shift});
    }
    if (const auto first = runWithin(shared, box))
        return readAs(type, *piece.source, stored, out + *first * bytesOf(type));
    if (piece.source->resident() && piece.source->type() == type && shapeOf(piece.place) == piece.source->shape())
        return copyOverlap(piece.source->resident(), piece.place, out, box, bytesOf(type));
    const auto block = std::make_unique_for_overwrite<std::byte[]>(product(shapeOf(shared)) * bytesOf(type));
    readAs(type, *piece.source, stored, block.get());
    copyOverlap(block.get(), shared, out, box, bytesOf(type));
}

bool sameValues(const ArraySource& a, const ArraySource& b)
{
    if (a.shape() != b.shape() || a.type() != b.type())
        return false;
    Shape plane = a.shape();
    std::fill_n(plane.begin(), std::max<Index>(std::ssize(plane) - 2, 0), 1);
    std::vector<std::byte> first(product(plane) * bytesOf(a.type()));
    std::vector<std::byte> second(first.size());
    return first.empty() || std::ranges::all_of(tiles(wholeBox(a.shape()), plane), [&](const Box& box) {
               a.read(box, first.data());
               b.read(box, second.data());
               return first == second;
           });
}

class MosaicSource final : public ArraySource {
public:
    MosaicSource(Shape shape, std::vector<Piece> pieces)
        : ArraySource(commonType(pieces), std::move(shape))
        , m_pieces(std::move(pieces))
        , m_uncovered(product(this->shape()))
    {
        for (const Piece& piece : m_pieces)
            m_uncovered -= product(shapeOf(piece.place));
    }

    [[nodiscard]] Shape granule() const override { return m_pieces[0].source->granule(); }

    void read(const Box& box, std::byte* out) const override
    {
        if (m_uncovered != 0)
            fill(type(), product(shapeOf(box)), {gap, gap}, out);
        for (const Piece& piece : m_pieces)
            readPiece(piece, box, type(), out);
    }

private:
    std::vector<Piece> m_pieces;
    Index m_uncovered;
};

/// A large chunk that is read part by part, as under a memory limit, would be decompressed for each part. So the second
/// time, it is kept decompressed in the temporary file.
class KeptChunks {
public:
    /// `most` bounds how many are kept. The oldest go first.
    SourcePtr get(const Shape& index, std::size_t most, const std::function<SourcePtr(const Shape&)>& fetch)
    {
        std::unique_lock lock(m_mutex);
        const auto [entry, isNew] = m_chunks.try_emplace(index);
        if (SourcePtr kept = entry->second)
            return kept;
        if (isNew)
            m_order.push_back(index);
        for (; m_order.size() > most; m_order.pop_front())
            m_chunks.erase(m_order.front());
        lock.unlock();
        SourcePtr chunk = fetch(index);
        if (isNew || !chunk->resident())
            return chunk;
        const SourcePtr kept = spilled(*chunk);
        lock.lock();
        if (m_chunks.contains(index))
            m_chunks[index] = kept;
        return chunk;
    }

private:
    /// Null if there is no room, which costs only time.
    static SourcePtr spilled(const ArraySource& chunk)
    {
        std::span rest(chunk.resident(), chunk.bytes());
        const auto next = [&](void* block, std::size_t most) {
            const std::size_t count = std::min(most, rest.size());
            std::copy_n(std::exchange(rest, rest.subspan(count)).data(), count, static_cast<std::byte*>(block));
            return count;
        };
        try {
            return rawSource(spilledBytes(next), 0, {isComplex(chunk.type()) ? 'c' : 'f', bytesOf(chunk.type())},
                             chunk.shape());
        } catch (const std::runtime_error&) {
            return nullptr;
        }
    }

    std::mutex m_mutex;
    std::map<Shape, SourcePtr> m_chunks;
    std::deque<Shape> m_order;
};

class ChunkedSource final : public ArraySource {
public:
    explicit ChunkedSource(Chunking chunking)
        : ArraySource(chunking.type, chunking.shape)
        , m_chunking(std::move(chunking))
    {
    }

    [[nodiscard]] Shape granule() const override
    {
        return m_chunking.readsWhole ? m_chunking.chunk : ArraySource::granule();
    }

    void read(const Box& box, std::byte* out) const override
    {
        const Shape& chunk = m_chunking.chunk;
        Box touched;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
            touched.push_back(
                {box[axis].begin / chunk[axis] * chunk[axis], ceilDiv(box[axis].end, chunk[axis]) * chunk[axis]});
        const std::vector<Box> places = tiles(touched, chunk);
        tbb::parallel_for(std::size_t{0}, places.size(), [&](std::size_t item) {
            Shape index;
            for (const Range range : places[item])
                index.push_back(range.begin / chunk[index.size()]);
            const SourcePtr source = takesLittleOf(places[item], box)
                                         ? m_kept.get(index, 2 * places.size() + 2, m_chunking.fetch)
                                         : m_chunking.fetch(index);
            readPiece({source, places[item], {}}, box, type(), out);
        });
    }

private:
    /// Whether a box takes at most a quarter of a large chunk.
    [[nodiscard]] bool takesLittleOf(const Box& place, const Box& box) const
    {
        constexpr Index largeBytes = Index{4} << 20;
        Index taken = 1;
        for (std::size_t axis = 0; axis < box.size(); ++axis)
            taken *= std::min(place[axis].end, box[axis].end) - std::max(place[axis].begin, box[axis].begin);
        const Index all = product(m_chunking.chunk);
        return m_chunking.readsWhole && all * bytesOf(type()) >= largeBytes && 4 * taken <= all;
    }

    Chunking m_chunking;
    mutable KeptChunks m_kept;
};

class ConstantSource final : public ArraySource {
public:
    ConstantSource(Scalar type, Shape shape, std::complex<double> value)
        : ArraySource(type, std::move(shape))
        , m_value(value)
    {
    }

    void read(const Box& box, std::byte* out) const override { fill(type(), product(shapeOf(box)), m_value, out); }

private:
    std::complex<double> m_value;
};

} // namespace

SourcePtr mosaicSource(Shape shape, std::vector<Piece> pieces)
{
    return std::make_shared<MosaicSource>(std::move(shape), std::move(pieces));
}

SourcePtr agreedSource(std::string what, std::vector<std::pair<std::string, SourcePtr>> copies)
{
    const SourcePtr first = copies.at(0).second;
    return lazySource(first->type(), first->shape(), [what = std::move(what), copies = std::move(copies)] {
        for (const auto& [file, copy] : std::span(copies).subspan(1))
            if (!sameValues(*copies[0].second, *copy))
                throw Error("'{}' differs between {} and {}, and has no time axis to join them along.", what,
                            copies[0].first, file);
        return copies[0].second;
    });
}

SourcePtr windowSource(SourcePtr source, const Box& box)
{
    Shape corner;
    for (const Range range : box)
        corner.push_back(range.begin);
    return mosaicSource(shapeOf(box), {{std::move(source), wholeBox(shapeOf(box)), corner}});
}

SourcePtr chunkedSource(Chunking chunking)
{
    auto bytes = static_cast<double>(bytesOf(chunking.type));
    for (const Index extent : chunking.chunk)
        bytes *= extent > 0 ? static_cast<double>(extent) : gap;
    if (chunking.chunk.size() != chunking.shape.size()
        || !(bytes <= (chunking.readsWhole ? largestChunkBytes : 0x1p50)))
        throw Error("Its chunks are empty, have another rank than the array, or pass the limit of 4 GiB each.");
    return std::make_shared<ChunkedSource>(std::move(chunking));
}

SourcePtr constantSource(Scalar type, Shape shape, std::complex<double> value)
{
    return std::make_shared<ConstantSource>(type, std::move(shape), value);
}

} // namespace halocline
