#include "compute/engine/domain_array.h"

#include <algorithm>

namespace halocline {

Room roomFor(Engine& engine, double bytes)
{
    constexpr Index alwaysHeld = Index{256} << 10;
    const Job& job = engine.job();
    const bool isShare = job.team->rank() > 0;
    return {.onDisk = bytes > static_cast<double>(std::max(engine.memoryLimit() / 2, alwaysHeld)),
            .folder = isShare ? "" : job.scratchFolder,
            .isShare = isShare};
}

DomainArray::DomainArray(const Domain& domain, Covers covers, Scalar type, const Room& room, Index valuesEach)
    : m_domain(domain)
    , m_covers(covers)
    , m_valuesEach(valuesEach)
    , m_room(room)
    , m_sink(type, shapeOf(boxOf(wholeBox(domain.shape()))), room)
{
}

Box DomainArray::boxOf(const Box& slab) const
{
    Box box = slab;
    for (std::size_t axis = 0; axis < slab.size(); ++axis)
        if (m_covers == Covers::Cells && m_domain.axes[axis].use != Use::Keep)
            box[axis] = {0, 1};
    if (m_valuesEach > 1)
        box.push_back({0, m_valuesEach});
    return box;
}

Shape DomainArray::reversal() const
{
    Shape order = indicesIn({0, std::ssize(m_sink.shape())});
    std::reverse(order.begin(), order.begin() + std::ssize(m_domain.axes));
    return order;
}

SourcePtr DomainArray::finish(const Shape& shape)
{
    if (!m_domain.reversed || m_room.isShare)
        return m_sink.source(shape);
    return permuted(*m_sink.source(m_sink.shape()), reversal(), {m_room.onDisk, m_room.folder}).source(shape);
}

void DomainArray::takeFromGrid(const Box& slab, Values values)
{
    const Box box = boxOf(slab);
    if (!m_domain.reversed)
        return m_sink.take(box, std::move(values));
    Shape onGrid;
    for (const Index axis : reversal())
        onGrid.push_back(box[axis].size());
    const SourcePtr stored = permuted(*memorySource(std::move(values), onGrid), reversal(), {}).source(shapeOf(box));
    m_sink.write(box, stored->resident());
}

} // namespace halocline
