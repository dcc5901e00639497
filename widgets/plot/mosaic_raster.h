#pragma once

#include "compute/field/scenery.h"

#include <QFutureWatcher>
#include <QPointF>
#include <QSize>

class QwtScaleMap;

namespace halocline {

/// Which cell of a chart each pixel of one view shows. It holds no colours, so it serves every level and time.
class MosaicRaster {
public:
    struct View {
        View(std::shared_ptr<const Chart> chart, const QwtScaleMap& x, const QwtScaleMap& y, QSize size);

        std::shared_ptr<const Chart> chart;
        QPointF origin, unit; ///< The pixel of the chart's (0, 0), and the pixels in a step of 1 along each axis.
        QSize size;

        bool operator==(const View&) const = default;
    };

    explicit MosaicRaster(View view);

    [[nodiscard]] const View& view() const { return m_view; }

    /// Of one row of pixels in this or another view of the chart; -1 where it has none.
    void cellsInRow(const View& wanted, int row, std::span<std::int32_t> cells) const;

private:
    void fillPolygon(std::span<const QPointF> corners, std::int32_t cell);

    View m_view;
    std::vector<std::int32_t> m_cells;
};

/// Keeps the raster of a plot. That of a large chart is made on another thread, so that the window goes on answering.
class RasterKeeper {
public:
    using Raster = std::shared_ptr<const MosaicRaster>;

    /// `arrived` is called when a raster that `nearest` lacked is there.
    explicit RasterKeeper(std::function<void()> arrived);

    /// Until that of the view is there, the last one of the same chart, or none.
    Raster nearest(const MosaicRaster::View& view);

    [[nodiscard]] bool isWaiting() const { return m_isWaiting; }

private:
    Raster m_raster;
    QFutureWatcher<Raster> m_making;
    bool m_isWaiting = false;
};

} // namespace halocline
