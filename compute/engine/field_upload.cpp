#include "compute/engine/field_upload.h"

#include "compute/engine/slab.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index pieceBytes = Index{16} << 20;

/// The slowest axes are cut first, and never inside a granule.
Shape pieceOf(const ArraySource& source)
{
    Shape piece = source.shape();
    const Shape granule = source.granule();
    for (std::size_t axis = 0; axis < piece.size(); ++axis) {
        const Index layerBytes = product(piece) / piece[axis] * bytesOf(source.type());
        piece[axis]
            = std::min(std::max<Index>(pieceBytes / layerBytes / granule[axis], 1) * granule[axis], piece[axis]);
        if (piece[axis] > 1)
            break;
    }
    return piece;
}

SlabCache::Key keyOf(const ArraySource& source)
{
    return {source.id(), wholeFootprint(source.shape())};
}

} // namespace

FieldUpload::FieldUpload(Device& gpu, SourcePtr source)
    : m_gpu(gpu)
    , m_source(std::move(source))
    , m_pieces(tiles(wholeBox(m_source->shape()), pieceOf(*m_source)))
    , m_buffer(gpu.reserve(m_source->bytes()))
{
}

bool FieldUpload::isResident(Device& gpu, const ArraySource& source)
{
    return gpu.cache().find(keyOf(source)) != nullptr;
}

bool FieldUpload::resume(const std::stop_token& stop)
{
    BlockPool blocks;
    for (; m_next < m_pieces.size(); ++m_next) {
        if (stop.stop_requested())
            return false;
        const Index bytes = product(shapeOf(m_pieces[m_next])) * bytesOf(m_source->type());
        const BlockPool::Block block = blocks.take(bytes);
        m_source->read(m_pieces[m_next], block.get());
        m_gpu.uploadAgain({m_buffer, static_cast<const std::byte*>(m_buffer.get()) + m_bytesDone}, block.get(), bytes);
        m_bytesDone += bytes;
    }
    m_gpu.cache().keep(keyOf(*m_source), m_buffer, m_bytesDone);
    return true;
}

} // namespace halocline
