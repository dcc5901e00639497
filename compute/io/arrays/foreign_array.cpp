#include "compute/io/arrays/foreign_array.h"

#include <algorithm>
#include <cstring>

namespace halocline {
namespace {

/// The bytes that an array takes, counted from its first element.
Range reachOf(const ForeignArray::Layout& layout)
{
    Range reach{0, layout.element.bytes};
    for (std::size_t axis = 0; axis < layout.shape.size(); ++axis)
        (layout.strides[axis] < 0 ? reach.begin : reach.end) += layout.strides[axis] * (layout.shape[axis] - 1);
    return reach;
}

template <std::size_t bytes>
void gatherElements(const std::byte* from, Index stride, Index count, std::byte* to)
{
    for (Index i = 0; i < count; ++i)
        std::memcpy(to + i * bytes, from + i * stride, bytes);
}

void gatherRow(const std::byte* from, Index stride, Index count, Index bytes, std::byte* to)
{
    switch (bytes) {
    case 1: return gatherElements<1>(from, stride, count, to);
    case 2: return gatherElements<2>(from, stride, count, to);
    case 4: return gatherElements<4>(from, stride, count, to);
    case 8: return gatherElements<8>(from, stride, count, to);
    case 16: return gatherElements<16>(from, stride, count, to);
    default: return gatherElements<32>(from, stride, count, to);
    }
}

} // namespace

ForeignArray::ForeignArray(Layout layout, Download download)
    : ArraySource(layout.element.scalar(), layout.shape)
    , m_layout(std::move(layout))
    , m_download(std::move(download))
{
    // Libraries give any stride to an axis of one element.
    Index dense = m_layout.element.bytes;
    for (std::size_t axis = shape().size(); axis-- > 0; dense *= shape()[axis])
        m_layout.strides[axis] = shape()[axis] == 1 ? dense : m_layout.strides[axis];
}

std::optional<Shape> ForeignArray::stridesOn(const std::string& device) const
{
    const Index bytes = m_layout.element.bytes;
    const auto isWhole = [&](Index stride) { return stride > 0 && stride % bytes == 0; };
    if (device != m_layout.device || !m_layout.element.isNative() || !std::ranges::all_of(m_layout.strides, isWhole)
        || reinterpret_cast<std::uintptr_t>(m_layout.first) % bytes != 0)
        return std::nullopt;
    Shape strides = m_layout.strides;
    for (Index& stride : strides)
        stride /= bytes;
    return strides;
}

bool ForeignArray::startsFastest() const
{
    Shape steps;
    for (std::size_t axis = 0; axis < shape().size(); ++axis)
        if (shape()[axis] > 1 && m_layout.strides[axis] != 0)
            steps.push_back(std::abs(m_layout.strides[axis]));
    return !steps.empty() && steps.front() < steps.back();
}

SourcePtr ForeignArray::reversed() const
{
    Layout layout = m_layout;
    std::ranges::reverse(layout.shape);
    std::ranges::reverse(layout.strides);
    return std::make_shared<ForeignArray>(std::move(layout), m_download);
}

const std::byte* ForeignArray::resident() const
{
    return stridesOn("cpu") == denseStrides(shape()) ? m_layout.first : nullptr;
}

const std::byte* ForeignArray::firstOnHost() const
{
    if (m_layout.device == "cpu")
        return m_layout.first;
    const Range reach = reachOf(m_layout);
    const std::scoped_lock lock(m_downloading);
    if (m_copy.empty()) {
        std::vector<std::byte> copy(reach.size());
        m_download(m_layout.first + reach.begin, copy.data(), reach.size());
        m_copy = std::move(copy);
    }
    return m_copy.data() - reach.begin;
}

void ForeignArray::read(const Box& box, std::byte* out) const
{
    Shape rows = shapeOf(box);
    if (product(rows) == 0)
        return;
    const ElementType& element = m_layout.element;
    const Index count = rows.empty() ? 1 : std::exchange(rows.back(), 1);
    const Index stride = rows.empty() ? element.bytes : m_layout.strides.back();
    const std::byte* corner = firstOnHost();
    for (std::size_t axis = 0; axis < box.size(); ++axis)
        corner += box[axis].begin * m_layout.strides[axis];
    std::vector<std::byte> dense(count * element.bytes);
    forEachIndex(rows, [&](const Shape& row) {
        gatherRow(corner + offsetOf(row, m_layout.strides), stride, count, element.bytes, dense.data());
        element.decode(dense.data(), count, out);
        out += count * bytesOf(type());
    });
}

} // namespace halocline
