#include "widgets/plot/heat_map_item.h"

#include "widgets/figure/colour_scale.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/scales.h"

#include <QPainter>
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

/// Dots on an even mesh, over the cells that are marked. Large cells get one each.
class Stipple final : public QwtPlotItem {
public:
    explicit Stipple(const HeatMap& map)
        : m_map(map)
    {
        setZ(12);
    }

    void draw(QPainter* painter, const QwtScaleMap& x, const QwtScaleMap& y, const QRectF& canvas) const override
    {
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(QPen(QColor(255, 255, 255, 170), 0.5));
        painter->setBrush(Qt::black);
        const Values rows = placesAlong(m_map.yEdges, y);
        for (const double across : placesAlong(m_map.xEdges, x))
            for (const double up : rows)
                if (const QPointF dot(x.transform(across), y.transform(up));
                    canvas.contains(dot) && !std::isnan(valueAt(m_map, m_map.stipple, across, up)))
                    painter->drawEllipse(dot, 1.2, 1.2);
    }

private:
    /// The centres of cells, thinned so that they stay some pixels apart.
    static Values placesAlong(const std::vector<double>& edges, const QwtScaleMap& scale)
    {
        constexpr double leastPixels = 5;
        Values places;
        for (std::size_t cell = 0; cell + 1 < edges.size(); ++cell) {
            const double centre = (edges[cell] + edges[cell + 1]) / 2;
            if (places.empty() || std::abs(scale.transform(centre) - scale.transform(places.back())) >= leastPixels)
                places.push_back(centre);
        }
        return places;
    }

    const HeatMap& m_map;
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
        (new Cells(map, map.underlay, greyScaleOf(map)))->attach(&plot);
    ColourScale scale = colourScaleOf(map);
    // Gaps must let an underlay through.
    scale.diverges = scale.diverges && map.underlay.empty();
    (new Cells(map, map.values, scale))->attach(&plot);
    if (!map.stipple.empty())
        (new Stipple(map))->attach(&plot);
    if (!withColourBar)
        return;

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
    bar->setColorMap({scale.low, scale.high}, new ColourMap(scale));
}

} // namespace halocline
