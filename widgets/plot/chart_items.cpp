#include "widgets/plot/chart_items.h"

#include "widgets/plot/qt_text.h"
#include "widgets/plot/scales.h"

#include <QPainter>
#include <qwt_interval.h>
#include <qwt_plot.h>
#include <qwt_scale_div.h>
#include <qwt_scale_map.h>

namespace halocline {
namespace {

class Geography final : public QwtPlotItem {
public:
    explicit Geography(const HeatMap& map)
        : m_map(map)
    {
        setZ(10);
        setRenderHint(RenderAntialiased);
    }

    void draw(QPainter* painter, const QwtScaleMap& x, const QwtScaleMap& y, const QRectF& canvas) const override
    {
        const auto drawLine = [&](const MapLine& line) {
            for (const QPolygonF& stroke : strokesOf(line, x, y))
                if (stroke.boundingRect().adjusted(-1, -1, 1, 1).intersects(canvas))
                    painter->drawPolyline(stroke);
        };
        const Chart& chart = *m_map.chart;
        painter->setPen(QPen(QColor(70, 70, 70, 110), 0.6));
        for (const GraticuleLine& each : chart.graticule)
            drawLine(each.line);
        // Light beside dark, to show on any colour. Qt draws a line of one pixel or less many times faster.
        for (const auto& [colour, shift] : {std::pair(QColor(255, 255, 255, 120), 0.6), {QColor(0x202020), -0.6}}) {
            painter->translate(shift, shift);
            painter->setPen(QPen(colour, 0.7, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
            if (m_map.hasCoasts)
                drawLine(chart.coasts);
        }
        if (chart.kind == Chart::Kind::Polar)
            labelParallels(*painter, x, y);
    }

private:
    /// They are circles, which need not meet the frame.
    void labelParallels(QPainter& painter, const QwtScaleMap& x, const QwtScaleMap& y) const
    {
        QFont small = plot()->font();
        small.setPixelSize(11);
        for (const GraticuleLine& each : m_map.chart->graticule) {
            const MapPoint at = each.line[each.line.size() * 5 / 8];
            if (each.of != Metric::Latitude || !std::isfinite(at.x))
                continue;
            QwtText label = plainText(angleText(each.degrees, each.of), small);
            label.setColor(Qt::black);
            label.setBackgroundBrush(QColor(255, 255, 255, 170));
            QRectF box({}, label.textSize());
            box.moveCenter({x.transform(at.x), y.transform(at.y)});
            label.draw(&painter, box);
        }
    }

    const HeatMap& m_map;
};

/// Where along an edge of the frame a line first crosses it. `across` is the coordinate that the edge fixes.
std::optional<double> crossingOf(const MapLine& line, double MapPoint::* across, double edge, double MapPoint::* along,
                                 const QwtInterval& within)
{
    for (std::size_t i = 1; i < line.size(); ++i) {
        const double share = (edge - line[i - 1].*across) / (line[i].*across - line[i - 1].*across);
        const double place = std::lerp(line[i - 1].*along, line[i].*along, share);
        if (share >= -1e-6 && share <= 1 + 1e-6 && within.contains(place))
            return place;
    }
    return std::nullopt;
}

} // namespace

void attachGeography(QwtPlot& plot, const HeatMap& map)
{
    if (map.chart && map.chart->kind != Chart::Kind::Plane)
        (new Geography(map))->attach(&plot);
}

void markGraticule(QwtPlot& plot, const Chart& chart)
{
    plot.updateAxes();
    const std::array view{plot.axisInterval(QwtAxis::XBottom), plot.axisInterval(QwtAxis::YLeft)};
    for (const bool isBottom : {true, false}) {
        const auto [along, across]
            = isBottom ? std::pair(&MapPoint::x, &MapPoint::y) : std::pair(&MapPoint::y, &MapPoint::x);
        const QwtInterval& within = view[isBottom ? 0 : 1];
        const Metric marked = isBottom || chart.kind == Chart::Kind::Polar ? Metric::Longitude : Metric::Latitude;
        std::map<double, std::string> labels;
        for (const GraticuleLine& each : chart.graticule) {
            auto place = crossingOf(each.line, across, view[isBottom ? 1 : 0].minValue(), along, within);
            // The outline of the world curves away from the frame.
            if (!place && chart.kind == Chart::Kind::World && within.contains(each.line[0].*along)
                && each.line[0].*across > view[isBottom ? 1 : 0].minValue())
                place = each.line[0].*along;
            if (place && each.of == marked)
                labels[*place] = angleText(each.degrees, each.of);
        }
        setOwnTicks(plot, isBottom ? QwtAxis::XBottom : QwtAxis::YLeft, within, std::move(labels),
                    chart.kind != Chart::Kind::World);
    }
}

std::vector<QPolygonF> strokesOf(const MapLine& line, const QwtScaleMap& x, const QwtScaleMap& y)
{
    std::vector<QPolygonF> strokes(1);
    for (const MapPoint point : line) {
        if (std::isfinite(point.x + point.y))
            strokes.back().emplaceBack(x.transform(point.x), y.transform(point.y));
        else if (!strokes.back().isEmpty())
            strokes.emplace_back();
    }
    return strokes;
}

} // namespace halocline
