#include "widgets/plot/region_items.h"

#include "widgets/plot/chart_items.h"
#include "widgets/view3d/scene.h"

#include <QPainter>
#include <QPainterPath>
#include <qwt_plot.h>
#include <qwt_plot_item.h>
#include <qwt_scale_map.h>

namespace halocline {
namespace {

class Regions final : public QwtPlotItem {
public:
    explicit Regions(const FigurePanel& panel)
        : m_panel(panel)
    {
        setZ(14);
    }

    void draw(QPainter* painter, const QwtScaleMap& x, const QwtScaleMap& y, const QRectF&) const override
    {
        painter->setBrush(Qt::NoBrush);
        // A chart has no halo, and pales what is not selected.
        if (!m_panel.map->chart)
            drawBoxes(*painter, x, y);
        painter->setRenderHint(QPainter::Antialiasing);
        for (const QPen& pen : {QPen(Qt::white, 3.4, Qt::SolidLine, Qt::RoundCap), QPen(Qt::black, 1.6)}) {
            painter->setPen(pen);
            for (const QPolygonF& stroke : strokesOf(m_panel.route, x, y))
                painter->drawPolyline(stroke);
        }
    }

private:
    void drawBoxes(QPainter& painter, const QwtScaleMap& x, const QwtScaleMap& y) const
    {
        const auto place = [&](const Rectangle& r) {
            return QRectF(QPointF(x.transform(r.left), y.transform(r.bottom)),
                          QPointF(x.transform(r.right), y.transform(r.top)))
                .normalized();
        };
        const HeatMap& map = *m_panel.map;
        const QRectF whole = place({map.xEdges.front(), map.xEdges.back(), map.yEdges.front(), map.yEdges.back()});
        if (m_panel.interior && place(*m_panel.interior) != whole) {
            QPainterPath rim;
            rim.addRect(whole);
            rim.addRect(place(*m_panel.interior));
            painter.fillPath(rim, QColor(170, 170, 170, 140));
            painter.setPen(QPen(QColor(haloColour), 1.2));
            painter.drawRect(place(*m_panel.interior));
        }
        // Light under dark, to show on any colour.
        for (const QPen& pen : {QPen(Qt::white, 1.6), QPen(Qt::black, 1.6, Qt::DashLine)}) {
            painter.setPen(pen);
            if (m_panel.selection)
                painter.drawRect(place(*m_panel.selection));
        }
    }

    const FigurePanel& m_panel;
};

} // namespace

void attachRegions(QwtPlot& plot, const FigurePanel& panel)
{
    if (panel.map)
        (new Regions(panel))->attach(&plot);
}

} // namespace halocline
