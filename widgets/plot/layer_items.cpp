#include "widgets/plot/layer_items.h"

#include "widgets/figure/map_cells.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/scales.h"

#include <QPainter>
#include <QPainterPath>
#include <qwt_raster_data.h>
#include <qwt_scale_engine.h>
#include <qwt_scale_map.h>

#include <set>

namespace halocline {
namespace {

/// Under a black line, so that it shows on dark colours too.
QPen lightRim()
{
    return {QColor(255, 255, 255, 110), 2.2, Qt::SolidLine, Qt::FlatCap};
}

/// Not for text, since Qwt's text engines serve one thread.
void drawAside(const QwtPlotItem& item, const std::function<void()>& draw)
{
    static_cast<const PanelPlot*>(item.plot())->drawAside(draw);
}

/// Every so many of the contoured cells, by their column and row.
class ThinnedCells final : public QwtRasterData {
public:
    explicit ThinnedCells(const HeatMap& map)
        : m_map(map)
        , m_places(map)
        , m_step(ceilDiv(map.columns(), 240), ceilDiv(std::ssize(map.yEdges) - 1, 240))
    {
    }

    [[nodiscard]] QSize size() const
    {
        return {static_cast<int>(ceilDiv(m_map.columns(), m_step.first)),
                static_cast<int>(ceilDiv(std::ssize(m_map.yEdges) - 1, m_step.second))};
    }

    [[nodiscard]] QwtInterval interval(Qt::Axis) const override { return {}; }
    [[nodiscard]] double value(double x, double y) const override { return m_map.contours[cellAt(x, y)]; }

    /// Between the centres around it. Nowhere if those lie at both edges of the map.
    [[nodiscard]] MapPoint placeOf(QPointF point, double farthest) const
    {
        const auto between = [&](MapPoint a, MapPoint b, double share) {
            return std::abs(a.x - b.x) > farthest ? MapPoint()
                                                  : MapPoint{std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)};
        };
        const auto onRow = [&](double row) {
            return between(m_places.centre(cellAt(std::floor(point.x()), row)),
                           m_places.centre(cellAt(std::ceil(point.x()), row)), point.x() - std::floor(point.x()));
        };
        return between(onRow(std::floor(point.y())), onRow(std::ceil(point.y())), point.y() - std::floor(point.y()));
    }

private:
    [[nodiscard]] Index cellAt(double x, double y) const
    {
        return std::clamp(qRound(y), 0, size().height() - 1) * m_step.second * m_map.columns()
               + std::clamp(qRound(x), 0, size().width() - 1) * m_step.first;
    }

    const HeatMap& m_map;
    CellPlaces m_places;
    std::pair<Index, Index> m_step;
};

QList<double> roundLevels(const Values& values)
{
    Span all;
    for (const double value : values)
        all.include(value, false);
    const auto [low, high] = all;
    return low < high ? QwtLinearScaleEngine().divideScale(low, high, 10, 0).ticks(QwtScaleDiv::MajorTick)
                      : QList<double>();
}

class Contours final : public QwtPlotItem {
public:
    explicit Contours(const HeatMap& map)
    {
        setZ(11);
        setRenderHint(RenderAntialiased);
        const ThinnedCells cells(map);
        const double farthest = (drawnBounds(map).right - drawnBounds(map).left) * (map.chart ? 0.5 : 1);
        const auto lines = cells.contourLines(QRectF({}, cells.size()), cells.size(), roundLevels(map.contours),
                                              QwtRasterData::IgnoreAllVerticesOnLevel);
        for (const auto& [level, ends] : lines.asKeyValueRange()) {
            for (qsizetype end = 0; end + 1 < ends.size(); end += 2) {
                const MapPoint a = cells.placeOf(ends[end], farthest);
                const MapPoint b = cells.placeOf(ends[end + 1], farthest);
                if (std::isfinite(a.x + b.x))
                    m_segments[level].emplaceBack(a.x, a.y, b.x, b.y);
            }
        }
    }

    void draw(QPainter* painter, const QwtScaleMap& x, const QwtScaleMap& y, const QRectF& canvas) const override
    {
        std::map<double, QList<QLineF>> drawn = m_segments;
        for (auto& [level, segments] : drawn)
            for (QLineF& segment : segments)
                segment = {QwtScaleMap::transform(x, y, segment.p1()), QwtScaleMap::transform(x, y, segment.p2())};
        drawAside(*this, [&] {
            for (const QPen& pen : {lightRim(), QPen(Qt::black, 0.8, Qt::SolidLine, Qt::RoundCap)}) {
                painter->setPen(pen);
                for (const auto& [level, segments] : drawn)
                    painter->drawLines(segments);
            }
        });
        std::vector<QRectF> taken;
        for (const auto& [level, segments] : drawn)
            label(*painter, level, segments, canvas, taken);
    }

private:
    /// Once, at the first of some places along the lines that is free.
    void label(QPainter& painter, double level, const QList<QLineF>& segments, const QRectF& canvas,
               std::vector<QRectF>& taken) const
    {
        QFont small = plot()->font();
        small.setPixelSize(10);
        QwtText text = plainText(numberText(level), small);
        text.setColor(Qt::black);
        text.setBackgroundBrush(QColor(255, 255, 255, 200));
        QRectF box({}, text.textSize());
        for (qsizetype attempt = 0; attempt < 16; ++attempt) {
            box.moveCenter(segments[(8 + 5 * attempt) % 16 * segments.size() / 16].center());
            const auto overlaps = [&](const QRectF& other) { return other.intersects(box.adjusted(-3, -2, 3, 2)); };
            if (canvas.contains(box) && std::ranges::none_of(taken, overlaps))
                return text.draw(&painter, taken.emplace_back(box));
        }
    }

    std::map<double, QList<QLineF>> m_segments;
};

class ArrowField final : public QwtPlotItem {
public:
    explicit ArrowField(const Arrows& arrows)
        : m_arrows(arrows)
    {
        setZ(13);
        setRenderHint(RenderAntialiased);
    }

    void draw(QPainter* painter, const QwtScaleMap& x, const QwtScaleMap& y, const QRectF& canvas) const override
    {
        const double keyLength = std::sqrt(canvas.width() * canvas.height()) / 20;
        for (const Arrow& arrow : m_arrows.all)
            drawArrow(*painter, {x.transform(arrow.at.x), y.transform(arrow.at.y)},
                      QPointF(arrow.u, -arrow.v) * keyLength / m_arrows.key);
        QwtText label = plainText(m_arrows.label, plot()->font());
        label.setColor(Qt::black);
        QRectF key({}, label.textSize() + QSizeF(keyLength + 16, 4));
        key.moveBottomRight(canvas.bottomRight() - QPointF(4, 4));
        painter->fillRect(key, QColor(255, 255, 255, 230));
        drawArrow(*painter, {key.left() + 5 + keyLength / 2, key.center().y()}, {keyLength, 0});
        label.draw(painter, key.adjusted(keyLength + 8, 0, 0, 0));
    }

private:
    static void drawArrow(QPainter& painter, QPointF middle, QPointF vector)
    {
        const double length = std::hypot(vector.x(), vector.y());
        const QPointF back = -vector / length * std::min(5.0, 0.6 * length);
        const QPointF side = 0.38 * QPointF(back.y(), -back.x());
        const QPointF tip = middle + vector / 2;
        painter.setPen(lightRim());
        painter.drawLine(tip - vector, tip);
        painter.setPen(QPen(Qt::black, 0.9, Qt::SolidLine, Qt::FlatCap));
        painter.drawLine(tip - vector, tip + back);
        painter.setPen(Qt::NoPen);
        painter.setBrush(Qt::black);
        painter.drawPolygon(QPolygonF{tip, tip + back + side, tip + back - side});
    }

    const Arrows& m_arrows;
};

/// Large cells get one each, and small ones share those of an even mesh.
class Stipple final : public QwtPlotItem {
public:
    explicit Stipple(const HeatMap& map)
        : m_map(map)
    {
        setZ(12);
        setRenderHint(RenderAntialiased);
    }

    void draw(QPainter* painter, const QwtScaleMap& x, const QwtScaleMap& y, const QRectF& canvas) const override
    {
        constexpr double leastPixels = 5;
        painter->setPen(QPen(QColor(255, 255, 255, 170), 0.5));
        painter->setBrush(Qt::black);
        const auto [left, right, bottom, top] = drawnBounds(m_map);
        const double area
            = std::abs((x.transform(right) - x.transform(left)) * (y.transform(top) - y.transform(bottom)));
        const bool areSmall = area < leastPixels * leastPixels * static_cast<double>(m_map.values.size());
        std::set<std::pair<int, int>> taken;
        const CellPlaces places(m_map);
        for (Index cell = 0; cell < std::ssize(m_map.stipple); ++cell) {
            const MapPoint centre = std::isnan(m_map.stipple[cell]) ? MapPoint() : places.centre(cell);
            if (std::isnan(centre.x))
                continue;
            const QPointF own(x.transform(centre.x), y.transform(centre.y));
            const QPoint node = (own / leastPixels).toPoint();
            if (canvas.contains(own) && taken.emplace(node.x(), node.y()).second)
                painter->drawEllipse(areSmall ? QPointF(node) * leastPixels : own, 1.2, 1.2);
        }
    }

private:
    const HeatMap& m_map;
};

} // namespace

void attachContours(PanelPlot& plot, const HeatMap& map)
{
    if (!map.contours.empty())
        (new Contours(map))->attach(&plot);
}

void attachArrows(QwtPlot& plot, const Arrows& arrows)
{
    if (!arrows.all.empty())
        (new ArrowField(arrows))->attach(&plot);
}

void attachStipple(QwtPlot& plot, const HeatMap& map)
{
    if (!map.stipple.empty())
        (new Stipple(map))->attach(&plot);
}

} // namespace halocline
