#include "widgets/plot/heat_map_item.h"

#include "widgets/figure/colour_scale.h"
#include "widgets/plot/scales.h"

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
    explicit ColourMap(ColourScale scale)
        : m_scale(std::move(scale))
    {
        for (std::size_t i = 0; i < m_table.size(); ++i)
            m_table[i]
                = 0xff000000U | m_scale.colourAt(static_cast<double>(i) / static_cast<double>(m_table.size() - 1));
    }

    [[nodiscard]] QRgb rgb(const QwtInterval&, double value) const override
    {
        // Where white means zero, a gap needs another blank.
        return std::isnan(value) ? (m_scale.diverges ? 0xffd2d2d2 : 0)
                                 : m_table[qRound(m_scale.fraction(value) * static_cast<double>(m_table.size() - 1))];
    }

private:
    ColourScale m_scale;
    std::array<QRgb, 512> m_table{};
};

/// Looks each row and column of pixels up once.
class Cells final : public QwtPlotRasterItem {
public:
    Cells(const HeatMap& map, const std::vector<double>& values, ColourScale scale)
        : m_map(map)
        , m_values(values)
        , m_colours(std::move(scale))
    {
    }

    [[nodiscard]] QwtInterval interval(Qt::Axis axis) const override
    {
        const std::vector<double>& edges = axis == Qt::XAxis ? m_map.xEdges : m_map.yEdges;
        return {edges.front(), edges.back()};
    }

protected:
    [[nodiscard]] QImage renderImage(const QwtScaleMap& x, const QwtScaleMap& y, const QRectF&,
                                     const QSize& size) const override
    {

        Shape columns;
        for (int i = 0; i < size.width(); ++i)
            columns.push_back(cellAt(m_map.xEdges, x.invTransform(i)));
        QImage image(size, QImage::Format_ARGB32);
        for (int j = 0; j < size.height(); ++j) {
            const Index row = cellAt(m_map.yEdges, y.invTransform(j));
            std::ranges::transform(columns, reinterpret_cast<QRgb*>(image.scanLine(j)), [&](Index column) {
                return m_colours.rgb({}, m_values[row * (m_map.xEdges.size() - 1) + column]);
            });
        }
        return image;
    }

private:
    const HeatMap& m_map;
    const std::vector<double>& m_values;
    ColourMap m_colours;
};

} // namespace

double valueAt(const HeatMap& map, const std::vector<double>& values, double x, double y)
{
    const bool inside
        = x >= map.xEdges.front() && x <= map.xEdges.back() && y >= map.yEdges.front() && y <= map.yEdges.back();
    return inside && !values.empty() ? values[cellAt(map.yEdges, y) * (map.xEdges.size() - 1) + cellAt(map.xEdges, x)]
                                     : gap;
}

void attachHeatMap(QwtPlot& plot, const HeatMap& map, bool withColourBar)
{
    if (!map.underlay.empty())
        (new Cells(map, map.underlay, greyScaleOf(map.underlay)))->attach(&plot);
    const ColourScale scale = colourScaleOf(map);
    (new Cells(map, map.values, scale))->attach(&plot);
    if (!withColourBar)
        return;

    styleAxis(plot, QwtAxis::YRight, map.scale, {scale.low, scale.high});
    QwtScaleWidget* bar = plot.axisWidget(QwtAxis::YRight);
    bar->setColorBarEnabled(true);
    bar->setColorBarWidth(12);
    bar->setMargin(10);
    bar->setSpacing(2);
    bar->setLayoutFlag(QwtScaleWidget::TitleInverted, false);
    bar->setColorMap({scale.low, scale.high}, new ColourMap(scale));
}

} // namespace halocline
