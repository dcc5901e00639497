#include "widgets/plot/mosaic_raster.h"

#include <qwt_scale_map.h>

#include <algorithm>
#include <ranges>

namespace halocline {
namespace {

/// So many pieces take a few milliseconds, which is less than a flicker would cost.
constexpr std::size_t mostPiecesInPlace = 100000;

/// The first pixel whose centre lies at or after an edge.
int firstPixel(double edge, int size)
{
    const double inside = std::clamp(edge, 0.0, 1.0 * size);
    return static_cast<int>(inside) + (inside > static_cast<int>(inside) ? 1 : 0);
}

RasterKeeper::Raster rasterOf(const MosaicRaster::View& view)
{
    return std::make_shared<const MosaicRaster>(view);
}

} // namespace

MosaicRaster::View::View(std::shared_ptr<const Chart> chart, const QwtScaleMap& x, const QwtScaleMap& y, QSize size)
    : chart(std::move(chart))
    , origin(x.transform(0), y.transform(0))
    , unit(QPointF(x.transform(1), y.transform(1)) - origin)
    , size(size)
{
}

MosaicRaster::MosaicRaster(View view)
    : m_view(std::move(view))
    , m_cells(Index{m_view.size.width()} * m_view.size.height(), -1)
{
    const Mosaic& cells = m_view.chart->mosaic;
    std::vector<QPointF> corners(cells.corners);
    auto next = cells.outlines.begin();
    for (const std::int32_t cell : cells.owners) {
        for (QPointF& corner : corners) {
            const MapPoint point = cells.points[*next++];
            corner = m_view.origin + QPointF(point.x * m_view.unit.x(), point.y * m_view.unit.y());
        }
        fillPolygon(corners, cell);
    }
}

/// A pixel belongs to the polygon that holds its centre, so neighbours leave no seam. Qt's painter takes many times as
/// long for each, and most are a pixel or two.
void MosaicRaster::fillPolygon(std::span<const QPointF> corners, std::int32_t cell)
{
    const auto [width, height] = std::pair(m_view.size.width(), m_view.size.height());
    const auto [top, bottom] = std::ranges::minmax(corners | std::views::transform(&QPointF::y));
    for (int row = firstPixel(top, height); row < firstPixel(bottom, height); ++row) {
        double left = HUGE_VAL;
        double right = -HUGE_VAL;
        for (QPointF before = corners.back(); const QPointF after : corners) {
            const auto [a, b] = before.y() < after.y() ? std::pair(before, after) : std::pair(after, before);
            before = after;
            if (a.y() > row || b.y() <= row)
                continue;
            const double crossing = a.x() + (b.x() - a.x()) * (row - a.y()) / (b.y() - a.y());
            left = std::min(left, crossing);
            right = std::max(right, crossing);
        }
        const auto line = m_cells.begin() + Index{row} * width;
        if (left < right)
            std::fill(line + firstPixel(left, width), line + firstPixel(right, width), cell);
    }
}

void MosaicRaster::cellsInRow(const View& wanted, int row, std::span<std::int32_t> cells) const
{
    const auto [width, height] = std::pair(m_view.size.width(), m_view.size.height());
    const double scale = m_view.unit.x() / wanted.unit.x();
    const double start = m_view.origin.x() - wanted.origin.x() * scale + 0.5;
    const double ownRow = m_view.origin.y() + (row - wanted.origin.y()) * m_view.unit.y() / wanted.unit.y() + 0.5;
    if (!(ownRow >= 0 && ownRow < height)) {
        std::ranges::fill(cells, -1);
        return;
    }
    const std::int32_t* const line = &m_cells[static_cast<Index>(ownRow) * width];
    for (int column = 0; std::int32_t& cell : cells) {
        const double own = start + scale * column++;
        cell = own >= 0 && own < width ? line[static_cast<Index>(own)] : -1;
    }
}

RasterKeeper::RasterKeeper(std::function<void()> arrived)
{
    QObject::connect(&m_making, &QFutureWatcherBase::finished, &m_making, [this, arrived = std::move(arrived)] {
        m_raster = m_making.result();
        m_isWaiting = false;
        arrived();
    });
}

RasterKeeper::Raster RasterKeeper::nearest(const MosaicRaster::View& view)
{
    if (m_raster && m_raster->view() == view)
        return m_raster;
    if (view.chart->mosaic.owners.size() <= mostPiecesInPlace)
        return m_raster = rasterOf(view);
    // One at a time. When it arrives, the plot asks again for the view that it then has.
    if (!std::exchange(m_isWaiting, true))
        m_making.setFuture(QtFuture::makeReadyValueFuture(view).then(QtFuture::Launch::Async, rasterOf));
    return m_raster && m_raster->view().chart == view.chart ? m_raster : nullptr;
}

} // namespace halocline
