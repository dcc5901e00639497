#include "widgets/plot/heat_map_item.h"

#include "compute/core/parallel.h"
#include "widgets/figure/colour_scale.h"
#include "widgets/figure/map_cells.h"
#include "widgets/plot/chart_items.h"
#include "widgets/plot/layer_items.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/scales.h"

#include <QImage>
#include <algorithm>
#include <qwt_color_map.h>
#include <qwt_interval.h>
#include <qwt_plot.h>
#include <qwt_plot_rasteritem.h>
#include <qwt_scale_map.h>
#include <qwt_scale_widget.h>

namespace halocline {
namespace {

class ColourMap final : public QwtColorMap {
public:
    ColourMap(ColourScale scale, QRgb ofGaps)
        : m_scale(std::move(scale))
        , m_ofGaps(ofGaps)
    {
        for (std::size_t i = 0; i < m_table.size(); ++i)
            m_table[i]
                = 0xff000000U | m_scale.colourAt(static_cast<double>(i) / static_cast<double>(m_table.size() - 1));
    }

    [[nodiscard]] QRgb rgb(const QwtInterval&, double value) const override
    {
        return std::isnan(value) ? m_ofGaps
                                 : m_table[qRound(m_scale.fraction(value) * static_cast<double>(m_table.size() - 1))];
    }

private:
    ColourScale m_scale;
    QRgb m_ofGaps;
    std::array<QRgb, 512> m_table{};
};

class Cells final : public QwtPlotRasterItem {
public:
    Cells(PanelPlot& plot, const std::vector<double>& values, ColourScale scale, QRgb ofGaps)
        : m_plot(plot)
        , m_panel(plot.panel())
        , m_map(*m_panel.map)
        , m_values(values)
        , m_colours(std::move(scale), ofGaps)
    {
        setCachePolicy(m_map.chart ? PaintCache : NoCache);
    }

    [[nodiscard]] QwtInterval interval(Qt::Axis axis) const override
    {
        const Rectangle bounds = drawnBounds(m_map);
        return axis == Qt::XAxis ? QwtInterval(bounds.left, bounds.right) : QwtInterval(bounds.bottom, bounds.top);
    }

    /// An export compresses the image as it is drawn.
    void draw(QPainter* painter, const QwtScaleMap& x, const QwtScaleMap& y, const QRectF& canvas) const override
    {
        m_plot.drawAside([&] { QwtPlotRasterItem::draw(painter, x, y, canvas); });
    }

protected:
    [[nodiscard]] QImage renderImage(const QwtScaleMap& x, const QwtScaleMap& y, const QRectF&,
                                     const QSize& size) const override
    {
        QImage image(size, QImage::Format_ARGB32);
        if (m_map.chart)
            paintChart({m_map.chart, x, y, size}, image);
        else
            paintRows(x, y, image);
        return image;
    }

private:
    /// Looks each row and column of pixels up once.
    void paintRows(const QwtScaleMap& x, const QwtScaleMap& y, QImage& image) const
    {
        Shape columns;
        for (int i = 0; i < image.width(); ++i)
            columns.push_back(cellAt(m_map.xEdges, x.invTransform(i)));
        for (int j = 0; j < image.height(); ++j) {
            const Index row = cellAt(m_map.yEdges, y.invTransform(j));
            std::ranges::transform(columns, reinterpret_cast<QRgb*>(image.scanLine(j)), [&](Index column) {
                return m_colours.rgb({}, m_values[row * m_map.columns() + column]);
            });
        }
    }

    void paintChart(const MosaicRaster::View& view, QImage& image) const
    {
        const RasterKeeper::Raster raster = image.isNull() ? nullptr : m_plot.rasterFor(view);
        if (!raster)
            return image.fill(Qt::transparent);
        auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
        inParallel({}, image.height(), 32, [&](Index first, Index end) {
            std::vector<std::int32_t> cells(view.size.width());
            for (Index row = first; row < end; ++row) {
                raster->cellsInRow(view, static_cast<int>(row), cells);
                paintRow(cells, pixels + row * view.size.width());
            }
        });
    }

    void paintRow(std::span<const std::int32_t> cells, QRgb* pixels) const
    {
        std::int32_t last = -1;
        QRgb colour = 0;
        for (const std::int32_t cell : cells) {
            if (std::exchange(last, cell) != cell)
                colour = cell < 0 || m_map.places[cell] < 0 ? 0 : colourOnChart(m_map.places[cell]);
            *pixels++ = colour;
        }
    }

    [[nodiscard]] QRgb colourOnChart(Index cell) const
    {
        const QRgb own = m_colours.rgb({}, m_values[cell]);
        const bool isSelected = !m_panel.selection || m_panel.selection->holds(coordinatesOnGrid(m_map, cell));
        return isSelected ? own : own & 0x50ffffffU;
    }

    PanelPlot& m_plot;
    const FigurePanel& m_panel;
    const HeatMap& m_map;
    const std::vector<double>& m_values;
    ColourMap m_colours;
};

void attachColourBar(QwtPlot& plot, const HeatMap& map, const ColourScale& scale)
{
    styleAxis(plot, QwtAxis::YRight, map.scale, {scale.low, scale.high});
    if (QwtText title = plot.axisTitle(QwtAxis::YRight); !map.scaleNote.empty() && map.scale.label.empty()) {
        title.setText(title.text() + ", " + qt(map.scaleNote), QwtText::PlainText);
        plot.setAxisTitle(QwtAxis::YRight, title);
    }
    QwtScaleWidget* bar = plot.axisWidget(QwtAxis::YRight);
    bar->setColorBarEnabled(true);
    bar->setColorBarWidth(12);
    bar->setMargin(10);
    bar->setSpacing(2);
    bar->setLayoutFlag(QwtScaleWidget::TitleInverted, false);
    bar->setColorMap({scale.low, scale.high}, new ColourMap(scale, 0));
    // A pointed end says that some values lie beyond it.
    const double slack = 1e-9 * (scale.high - scale.low);
    const auto pointIf = [&](double end, auto liesBeyond) {
        return std::ranges::any_of(map.values, liesBeyond) ? QColor(scale.colourAt(end)) : QColor();
    };
    pointColourBar(plot, {pointIf(0, [&](double value) { return value < scale.low - (scale.log ? 0 : slack); }),
                          pointIf(1, [&](double value) { return value > scale.high + slack; })});
}

} // namespace

void attachHeatMap(PanelPlot& plot, bool withColourBar)
{
    const HeatMap& map = *plot.panel().map;
    const ColourScale scale = colourScaleOf(map);
    // Where white means zero, a gap needs another blank.
    const QRgb ofGaps
        = map.gapsAreLand || map.chart || (scale.diverges && map.underlay.empty()) ? 0xff000000U | landColour : 0;
    if (!map.underlay.empty())
        (new Cells(plot, map.underlay, greyScaleOf(map), ofGaps))->attach(&plot);
    (new Cells(plot, map.values, scale, map.underlay.empty() ? ofGaps : 0))->attach(&plot);
    attachGeography(plot, map);
    attachContours(plot, map);
    attachStipple(plot, map);
    attachArrows(plot, map.arrows);
    if (withColourBar)
        attachColourBar(plot, map, scale);
}

} // namespace halocline
