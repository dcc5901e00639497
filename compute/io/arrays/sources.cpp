#include "compute/io/arrays/sources.h"

#include "compute/core/error.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>

namespace halocline {
namespace {

/// Skipping fewer bytes than this costs more in system calls than reading them.
constexpr Index shortestSkip = 8192;
constexpr Index blockBytes = Index{1} << 20;

class RawSource final : public ArraySource {
public:
    RawSource(BytesPtr bytes, Index offset, ElementType element, Shape shape)
        : ArraySource(element.scalar(), std::move(shape))
        , m_bytes(std::move(bytes))
        , m_offset(offset)
        , m_element(element)
        , m_strides(denseStrides(this->shape()))
    {
        m_bytes->require(static_cast<double>(offset),
                         static_cast<double>(product(this->shape())) * static_cast<double>(element.bytes));
    }

    void read(const Box& box, std::byte* out) const override
    {
        Box cover = box;
        for (Index axis = std::ssize(box) - 1;
             axis > 0 && (shape()[axis] - box[axis].size()) * m_strides[axis] * m_element.bytes <= shortestSkip; --axis)
            cover[axis] = {0, shape()[axis]};
        const bool direct = cover == box && m_element.isNative();
        std::vector<std::byte> stored;
        std::vector<std::byte> decoded;
        for (const Box& block : tiles(cover, contiguousShape(cover, direct ? std::numeric_limits<Index>::max()
                                                                           : blockBytes / m_element.bytes))) {
            const Index count = product(shapeOf(block));
            Index offset = m_offset;
            for (std::size_t axis = 0; axis < block.size(); ++axis)
                offset += block[axis].begin * m_strides[axis] * m_element.bytes;
            stored.resize(m_element.isNative() ? 0 : count * m_element.bytes);
            decoded.resize(cover == box ? 0 : count * bytesOf(type()));
            std::byte* const values = cover == box ? out : decoded.data();
            m_bytes->read(offset, count * m_element.bytes, m_element.isNative() ? values : stored.data());
            if (!m_element.isNative())
                m_element.decode(stored.data(), count, values);
            if (cover == box)
                out += count * bytesOf(type());
            else
                copyOverlap(decoded.data(), block, out, box, bytesOf(type()));
        }
    }

private:
    /// The largest part of `box`, of at most `limit` elements, that is one run in the file.
    [[nodiscard]] Shape contiguousShape(const Box& box, Index limit) const
    {
        Shape block(box.size(), 1);
        for (std::size_t axis = box.size(); axis-- > 0;) {
            block[axis] = std::clamp<Index>(limit / m_strides[axis], 1, box[axis].size());
            if (block[axis] < shape()[axis])
                break;
        }
        return block;
    }

    BytesPtr m_bytes;
    Index m_offset;
    ElementType m_element;
    Shape m_strides;
};

/// Reads a Float32 source as Float64 in place: the floats go to the upper half of `out`, and widen from the front.
void readWidened(const ArraySource& source, const Box& box, std::byte* out)
{
    const Index count = product(shapeOf(box)) * (isComplex(source.type()) ? 2 : 1);
    source.read(box, out + 4 * count);
    for (Index i = 0; i < count; ++i) {
        float narrow = 0;
        std::memcpy(&narrow, out + 4 * (count + i), sizeof narrow);
        const double wide = narrow;
        std::memcpy(out + 8 * i, &wide, sizeof wide);
    }
}

class UnpackedSource final : public ArraySource {
public:
    UnpackedSource(SourcePtr stored, Packing packing)
        : ArraySource(packing.scales() ? (isComplex(stored->type()) ? Scalar::Complex128 : Scalar::Float64)
                                       : stored->type(),
                      stored->shape())
        , m_stored(std::move(stored))
        , m_packing(std::move(packing))
    {
        // An attribute may be wider than the data that it marks.
        if (isSingle(m_stored->type()))
            for (double& marker : m_packing.missing)
                marker = std::abs(marker) <= std::numeric_limits<float>::max() ? static_cast<float>(marker) : gap;
    }

    [[nodiscard]] Shape granule() const override { return m_stored->granule(); }

    void read(const Box& box, std::byte* out) const override
    {
        const Index count = product(shapeOf(box)) * (isComplex(type()) ? 2 : 1);
        readAs(type(), *m_stored, box, out);
        if (isSingle(type()))
            return markMissing(std::span(reinterpret_cast<float*>(out), count));
        const std::span values(reinterpret_cast<double*>(out), count);
        markMissing(values);
        if (m_packing.scales())
            for (double& value : values)
                value = value * m_packing.scale + m_packing.offset;
    }

private:
    template <class T>
    void markMissing(std::span<T> values) const
    {
        const T missing = std::numeric_limits<T>::quiet_NaN();
        if (m_packing.wrap != 0)
            for (T& value : values)
                value = static_cast<T>(m_packing.wrapped(value));
        for (const double stored : m_packing.missing) {
            const auto marker = static_cast<T>(m_packing.wrapped(stored));
            for (T& value : values)
                value = value == marker ? missing : value;
        }
        if (std::isfinite(m_packing.validMin) || std::isfinite(m_packing.validMax))
            markOutOfRange(values);
    }

    template <class T>
    void markOutOfRange(std::span<T> values) const
    {
        const auto low = static_cast<T>(m_packing.validMin);
        const auto high = static_cast<T>(m_packing.validMax);
        Index inside = 0;
        Index outside = 0;
        for (T& value : values) {
            const bool isOutside = value < low || value > high;
            inside += value >= low && value <= high ? 1 : 0;
            outside += isOutside ? 1 : 0;
            value = isOutside ? std::numeric_limits<T>::quiet_NaN() : value;
        }
        if (m_packing.tally) {
            m_packing.tally->inside += inside;
            m_packing.tally->outside += outside;
        }
    }

    SourcePtr m_stored;
    Packing m_packing;
};

class TransposedSource final : public ArraySource {
public:
    explicit TransposedSource(SourcePtr inner)
        : ArraySource(inner->type(), {inner->shape().rbegin(), inner->shape().rend()})
        , m_inner(std::move(inner))
    {
    }

    void read(const Box& box, std::byte* out) const override
    {
        const Box reversed(box.rbegin(), box.rend());
        const Index bytes = bytesOf(type());
        std::vector<std::byte> stored(product(shapeOf(box)) * bytes);
        m_inner->read(reversed, stored.data());
        Shape strides = denseStrides(shapeOf(reversed));
        std::ranges::reverse(strides);
        forEachIndex(shapeOf(box), [&](const Shape& index) {
            out = std::copy_n(&stored[offsetOf(index, strides) * bytes], bytes, out);
        });
    }

private:
    SourcePtr m_inner;
};

class StackedSource final : public ArraySource {
public:
    explicit StackedSource(std::vector<Layer> layers)
        : ArraySource(commonType(layers), inFrontOf(std::ssize(layers), layers[0].source->shape()))
        , m_layers(std::move(layers))
    {
    }

    [[nodiscard]] Shape granule() const override { return inFrontOf(1, m_layers[0].source->granule()); }

    void read(const Box& box, std::byte* out) const override
    {
        const Box inner(box.begin() + 1, box.end());
        for (Index layer = box[0].begin; layer < box[0].end; ++layer, out += product(shapeOf(inner)) * bytesOf(type()))
            readAs(type(), *m_layers[layer].source, inner, out);
    }

private:
    std::vector<Layer> m_layers;
};

class LazySource final : public ArraySource {
public:
    LazySource(Scalar type, Shape shape, std::function<SourcePtr()> make)
        : ArraySource(type, std::move(shape))
        , m_make(std::move(make))
    {
    }

    void read(const Box& box, std::byte* out) const override
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_source)
            m_source = m_make();
        m_source->read(box, out);
    }

private:
    std::function<SourcePtr()> m_make;
    mutable std::mutex m_mutex;
    mutable SourcePtr m_source;
};

} // namespace

SourcePtr rawSource(BytesPtr bytes, Index offset, ElementType element, Shape shape)
{
    return std::make_shared<RawSource>(std::move(bytes), offset, element, std::move(shape));
}

SourcePtr unpackedSource(SourcePtr stored, Packing packing)
{
    std::erase_if(packing.missing, [](double marker) { return std::isnan(marker); });
    std::ranges::sort(packing.missing);
    packing.missing.erase(std::ranges::unique(packing.missing).begin(), packing.missing.end());
    const bool bounded = std::isfinite(packing.validMin) || std::isfinite(packing.validMax);
    if (packing.missing.empty() && !bounded && packing.wrap == 0 && !packing.scales())
        return stored;
    return std::make_shared<UnpackedSource>(std::move(stored), std::move(packing));
}

void readAs(Scalar type, const ArraySource& source, const Box& box, std::byte* out)
{
    if (source.type() == type)
        source.read(box, out);
    else
        readWidened(source, box, out);
}

SourcePtr transposedSource(SourcePtr source)
{
    return std::make_shared<TransposedSource>(std::move(source));
}

SourcePtr stackedSource(std::vector<Layer> layers)
{
    return std::make_shared<StackedSource>(std::move(layers));
}

SourcePtr lazySource(Scalar type, Shape shape, std::function<SourcePtr()> make)
{
    return std::make_shared<LazySource>(type, std::move(shape), std::move(make));
}

} // namespace halocline
