#include "compute/field/array_source.h"

#include "compute/core/error.h"

#include <atomic>

namespace halocline {
namespace {

constexpr std::size_t maxRank = 8;
constexpr double maxElements = 0x1p50;

std::atomic<std::uint64_t> nextId{1};

} // namespace

ArraySource::ArraySource(Scalar type, Shape shape)
    : m_type(type)
    , m_shape(std::move(shape))
    , m_id(nextId++)
{
    if (m_shape.size() > maxRank)
        throw Error("An array has {} axes; the limit is {}.", m_shape.size(), maxRank);
    double elements = 1;
    for (const Index extent : m_shape) {
        elements *= static_cast<double>(std::max<Index>(extent, 1));
        if (extent < 0 || elements > maxElements)
            throw Error("An array has an impossible size; the limit is 2^50 elements.");
    }
}

std::vector<double> ArraySource::readDoubles(const Box& box) const
{
    if (isComplex(m_type))
        throw Error("An array is complex where a real one is needed.");
    const Index count = product(shapeOf(box));
    if (count == 0)
        return {};
    if (m_type == Scalar::Float64) {
        std::vector<double> values(count);
        read(box, reinterpret_cast<std::byte*>(values.data()));
        return values;
    }
    std::vector<float> narrow(count);
    read(box, reinterpret_cast<std::byte*>(narrow.data()));
    return {narrow.begin(), narrow.end()};
}

MemorySource::MemorySource(Scalar type, Shape shape, std::shared_ptr<const void> data)
    : ArraySource(type, std::move(shape))
    , m_data(std::move(data))
{
}

void MemorySource::read(const Box& box, std::byte* out) const
{
    copyOverlap(resident(), wholeBox(shape()), out, box, bytesOf(type()));
}

} // namespace halocline
