#include "widgets/plot/panel_plot.h"

#include "compute/field/dates.h"
#include "compute/field/units.h"
#include "widgets/figure/map_cells.h"
#include "widgets/plot/qt_text.h"

#include <QApplication>
#include <QMouseEvent>
#include <QRubberBand>
#include <qwt_plot_curve.h>
#include <qwt_plot_magnifier.h>
#include <qwt_plot_panner.h>
#include <qwt_plot_picker.h>

namespace halocline {
namespace {

class Hover final : public QwtPlotPicker {
public:
    explicit Hover(PanelPlot& plot)
        : QwtPlotPicker(QwtAxis::XBottom, QwtAxis::YLeft, NoRubberBand, AlwaysOn, plot.canvas())
        , m_plot(plot)
    {
    }

protected:
    [[nodiscard]] QwtText trackerTextF(const QPointF& point) const override
    {
        QwtText text(m_plot.readout(point), QwtText::PlainText);
        text.setBackgroundBrush(QColor(255, 255, 255, 225));
        text.setRenderFlags(Qt::AlignLeft);
        text.setColor(Qt::black);
        return text;
    }

private:
    PanelPlot& m_plot;
};

class Magnifier final : public QwtPlotMagnifier {
public:
    Magnifier(QWidget* canvas, std::function<void()> afterwards)
        : QwtPlotMagnifier(canvas)
        , m_afterwards(std::move(afterwards))
    {
        setMouseButton(Qt::NoButton);
        setAxisEnabled(QwtAxis::YRight, false);
        setWheelFactor(1.1);
    }

    void rescale(double factor) override
    {
        QwtPlotMagnifier::rescale(factor);
        m_afterwards();
    }

private:
    std::function<void()> m_afterwards;
};

std::string reading(const FigureAxis& axis, double value)
{
    if (TimeUnits::parse(axis.units, axis.calendar))
        return fmt::format("{} = {}", axis.name, formatCoordinate(value, axis.units, axis.calendar));
    return trimmed(fmt::format("{} = {:.6g} {}", axis.name, value, Units(axis.units).pretty()));
}

MapPoint onMap(QPointF point)
{
    return {point.x(), point.y()};
}

} // namespace

void PanelPlot::offerMouse()
{
    const auto noteZoom = [this] {
        m_zoomed = true;
        emit zoomed();
    };
    new Hover(*this);
    new Magnifier(canvas(), noteZoom);
    for (const Qt::MouseButton button : {Qt::MiddleButton, Qt::RightButton}) {
        auto* panner = new QwtPlotPanner(canvas());
        panner->setMouseButton(button);
        panner->setAxisEnabled(QwtAxis::YRight, false);
        connect(panner, &QwtPanner::panned, this, noteZoom);
    }
}

Names PanelPlot::namesNear(QPointF point) const
{
    const auto pixelOf
        = [this](double x, double y) { return QPointF(transform(QwtAxis::XBottom, x), transform(QwtAxis::YLeft, y)); };
    Names nearest;
    double least = 8;
    for (const Curve& curve : m_panel.curves) {
        for (std::size_t i = 0; i < curve.pointNames.size(); ++i) {
            const double apart = QLineF(pixelOf(point.x(), point.y()), pixelOf(curve.x[i], curve.y[i])).length();
            if (apart < least)
                std::tie(least, nearest) = std::pair(apart, Names{curve.pointNames[i], reading(m_panel.y, curve.y[i])});
        }
    }
    return nearest;
}

QString PanelPlot::readout(QPointF point) const
{
    Names lines = namesNear(point);
    if (!lines.empty())
        return qt(join(lines, "\n"));
    const Index cell = m_panel.map ? cellDrawnAt(*m_panel.map, onMap(point)) : -1;
    if (const auto angles = cell < 0 ? std::nullopt : anglesOfCell(*m_panel.map, cell))
        lines.push_back(angleText(angles->x, Metric::Longitude) + ", " + angleText(angles->y, Metric::Latitude));
    for (const auto& [axis, value] : {std::pair{&m_panel.x, point.x()}, {&m_panel.y, point.y()}}) {
        if (!axis->name.empty() && axis->categories.empty() && !isOnGlobe())
            lines.push_back(reading(*axis, value));
        if (!axis->reciprocalName.empty())
            lines.push_back(
                reading({axis->reciprocalName, axis->reciprocalUnits}, axis->reciprocalScale / std::abs(value)));
    }
    if (cell >= 0 && !std::isnan(m_panel.map->values[cell]))
        lines.push_back(reading(m_panel.map->scale, m_panel.map->values[cell]));
    return qt(join(lines, "\n"));
}

QPointF PanelPlot::pointAt(QPointF pixel) const
{
    return {invTransform(QwtAxis::XBottom, pixel.x()), invTransform(QwtAxis::YLeft, pixel.y())};
}

std::optional<QPointF> PanelPlot::gridPointAt(QPointF pixel) const
{
    if (!m_panel.map || !m_panel.map->chart)
        return pointAt(pixel);
    const Index cell = cellDrawnAt(*m_panel.map, onMap(pointAt(pixel)));
    if (cell < 0)
        return std::nullopt;
    const auto [x, y] = coordinatesOnGrid(*m_panel.map, cell);
    return QPointF(x, y);
}

/// The middles of the cells under it, with longitudes that go on past the edge of the file's. It starts and ends where
/// it meets cells. A line on a projected map is not straight in longitude and latitude, so it keeps some corners.
QPolygonF PanelPlot::pathUnder(const QLineF& pixels) const
{
    constexpr int steps = 32;
    QPolygonF all;
    for (int step = 0; step <= steps; ++step) {
        const Index cell = cellDrawnAt(*m_panel.map, onMap(pointAt(pixels.pointAt(1.0 * step / steps))));
        if (cell < 0)
            continue;
        auto [x, y] = anglesOfCell(*m_panel.map, cell).value_or(drawnCentre(*m_panel.map, cell));
        if (isOnGlobe() && !all.isEmpty())
            x += 360 * std::round((all.back().x() - x) / 360);
        if (all.isEmpty() || all.back() != QPointF(x, y))
            all.emplaceBack(x, y);
    }
    QPolygonF corners;
    for (qsizetype point = 0; point + 1 < all.size(); point += isProjected() ? 4 : all.size())
        corners << all[point];
    return corners.isEmpty() ? corners : corners << all.back();
}

void PanelPlot::finishDrag(QPointF start, QPointF end)
{
    if (m_panel.drag == FigurePanel::Drag::Line) {
        if (const QPolygonF path = pathUnder({start, end}); !path.isEmpty())
            emit lineDrawn(path);
        return;
    }
    const QRectF box = QRectF(pointAt(start), pointAt(end)).normalized();
    if (const auto cells = gridBoxOf(*m_panel.map, {box.left(), box.right(), box.top(), box.bottom()}))
        emit boxed({QPointF(cells->left, cells->bottom), QPointF(cells->right, cells->top)});
}

void PanelPlot::showDrag(QPointF start, QPointF here)
{
    if (m_panel.drag == FigurePanel::Drag::Line) {
        m_panel.route = {onMap(pointAt(start)), onMap(pointAt(here))};
        return replot();
    }
    m_band = m_band ? m_band : new QRubberBand(QRubberBand::Rectangle, canvas());
    m_band->setGeometry(QRectF(start, here).normalized().toRect());
    m_band->show();
}

void PanelPlot::followMouse(const QMouseEvent& mouse)
{
    const QPointF here = mouse.position();
    if (mouse.type() == QEvent::MouseButtonPress && mouse.button() == Qt::LeftButton)
        m_pressed = here;
    if (!m_pressed)
        return;
    const QPointF start = *m_pressed;
    const bool dragged = (here - start).manhattanLength() >= QApplication::startDragDistance();
    const bool takesDrag = dragged && m_panel.drag != FigurePanel::Drag::Nothing;
    const std::optional<QPointF> point = gridPointAt(here);
    if (mouse.type() == QEvent::MouseButtonRelease) {
        m_pressed.reset();
        delete std::exchange(m_band, nullptr);
        if (takesDrag)
            finishDrag(start, here);
        else if (!dragged && point)
            emit clicked(*point);
        return;
    }
    if (takesDrag)
        showDrag(start, here);
    if (m_guide) {
        m_panel.guide->x = pointAt(here).x();
        m_panel.guide->y = pointAt(here).y();
        placeGuide();
        replot();
    }
    if (point)
        emit pointed(*point);
}

bool PanelPlot::eventFilter(QObject* watched, QEvent* event)
{
    switch (watched == canvas() ? event->type() : QEvent::None) {
    case QEvent::MouseButtonDblClick: resetZoom(); break;
    case QEvent::Resize:
        if (m_panel.equalScales) {
            fitScales(canvas()->size());
            emit canvasResized();
            QMetaObject::invokeMethod(this, &QwtPlot::replot, Qt::QueuedConnection);
        }
        break;
    case QEvent::MouseButtonPress:
    case QEvent::MouseMove:
    case QEvent::MouseButtonRelease: followMouse(*static_cast<QMouseEvent*>(event)); break;
    default: break;
    }
    return QwtPlot::eventFilter(watched, event);
}

} // namespace halocline
