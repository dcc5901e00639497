#include "widgets/plot/panel_plot.h"

#include "compute/field/dates.h"
#include "compute/field/units.h"
#include "widgets/plot/curve_items.h"
#include "widgets/plot/heat_map_item.h"
#include "widgets/plot/qt_text.h"
#include "widgets/plot/region_items.h"
#include "widgets/plot/theme.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QRubberBand>
#include <qwt_plot_canvas.h>
#include <qwt_plot_curve.h>
#include <qwt_plot_grid.h>
#include <qwt_plot_layout.h>
#include <qwt_plot_magnifier.h>
#include <qwt_plot_marker.h>
#include <qwt_plot_panner.h>
#include <qwt_plot_picker.h>
#include <qwt_scale_draw.h>
#include <qwt_scale_map.h>

namespace halocline {
namespace {

/// An item rather than a widget's frame, so that exports have it too.
class Frame final : public QwtPlotItem {
public:
    Frame() { setZ(1000); }

    void draw(QPainter* painter, const QwtScaleMap&, const QwtScaleMap&, const QRectF& canvas) const override
    {
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(
            QPen(plot()->palette().color(QPalette::WindowText), 1, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(canvas.adjusted(0.5, 0.5, -0.5, -0.5));
    }
};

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

void attachRule(QwtPlot& plot, QwtPlotMarker::LineStyle style, QPointF at, const QColor& colour)
{
    auto* marker = new QwtPlotMarker;
    marker->setLineStyle(style);
    marker->setValue(at);
    marker->setLinePen(colour, 0.8);
    marker->setZ(15);
    marker->attach(&plot);
}

/// In a top corner of the map, which need not fill its canvas.
void attachSideMark(QwtPlot& plot, const std::string& mark, const HeatMap& map, Qt::Alignment side)
{
    QFont bold = plot.font();
    bold.setBold(true);
    QwtText text = plainText(" " + mark + " ", bold);
    text.setColor(Qt::white);
    text.setBackgroundBrush(QColor(0, 0, 0, 190));
    auto* marker = new QwtPlotMarker;
    marker->setValue(side == Qt::AlignLeft ? map.xEdges.front() : map.xEdges.back(), map.yEdges.back());
    marker->setLabel(text);
    marker->setLabelAlignment(Qt::AlignBottom | (side == Qt::AlignLeft ? Qt::AlignRight : Qt::AlignLeft));
    marker->setZ(20);
    marker->attach(&plot);
}

std::string reading(const std::string& name, double value, const std::string& units,
                    Calendar calendar = Calendar::Standard)
{
    if (TimeUnits::parse(units, calendar))
        return fmt::format("{} = {}", name, formatCoordinate(value, units, calendar));
    return trimmed(fmt::format("{} = {:.6g} {}", name, value, Units(units).pretty()));
}

} // namespace

PanelPlot::PanelPlot(FigurePanel panel, bool withColourBar, QWidget* parent, bool dark)
    : QwtPlot(parent)
{
    QFont text("DejaVu Sans");
    text.setPixelSize(13);
    text.setWeight(QFont::Normal);
    setFont(text);
    auto* surface = new QwtPlotCanvas;
    surface->setFrameStyle(QFrame::NoFrame);
    setCanvas(surface);
    plotLayout()->setCanvasMargin(0);
    plotLayout()->setAlignCanvasToScales(true);
    plotLayout()->setSpacing(4);

    new Hover(*this);
    for (const Qt::MouseButton button : {Qt::MiddleButton, Qt::RightButton}) {
        auto* panner = new QwtPlotPanner(canvas());
        panner->setMouseButton(button);
        panner->setAxisEnabled(QwtAxis::YRight, false);
        connect(panner, &QwtPanner::panned, this, [this] { m_zoomed = true; });
    }
    auto* magnifier = new QwtPlotMagnifier(canvas());
    magnifier->setMouseButton(Qt::NoButton);
    magnifier->setAxisEnabled(QwtAxis::YRight, false);
    magnifier->setWheelFactor(1.1);
    setPanel(std::move(panel), withColourBar, dark);
}

void PanelPlot::setPanel(FigurePanel panel, bool withColourBar, bool dark)
{
    const auto same = [](const FigureAxis& a, const FigureAxis& b) {
        return std::tie(a.name, a.units, a.log, a.limits) == std::tie(b.name, b.units, b.log, b.limits);
    };
    m_zoomed = m_zoomed && same(m_panel.x, panel.x) && same(m_panel.y, panel.y);
    const std::array zoom{axisScaleDiv(QwtAxis::XBottom), axisScaleDiv(QwtAxis::YLeft)};
    detachItems();
    m_guide = nullptr;
    m_panel = std::move(panel);
    style(dark);
    measure();
    resetAxes();
    if (m_zoomed) {
        setAxisScaleDiv(QwtAxis::XBottom, zoom[0]);
        setAxisScaleDiv(QwtAxis::YLeft, zoom[1]);
    }
    setAxisVisible(QwtAxis::YRight, m_panel.map && withColourBar);
    if (m_panel.map)
        attachHeatMap(*this, *m_panel.map, withColourBar);
    attachCurves(*this, m_panel, m_x, m_y);
    attachFurniture();
    fitScales(canvas()->size());
    updateAxes();
    static_cast<QwtPlotCanvas*>(canvas())->replot();
}

// The items read from the panel, which goes before the base class does.
PanelPlot::~PanelPlot()
{
    detachItems();
}

void PanelPlot::style(bool dark)
{
    setPalette(figurePalette(dark));
    setCanvasBackground(palette().window());
    // A blank title keeps the frames of neighbouring panels level.
    const std::string title = trimmed(m_panel.letter + " " + m_panel.title);
    setTitle(plainText(title.empty() && m_panel.x.categories.empty() ? " " : title, font()));
}

void PanelPlot::measure()
{
    m_x = m_y = {};
    for (const Curve& curve : m_panel.curves) {
        for (std::size_t i = 0; i < curve.x.size(); ++i) {
            for (const double side : {-1, 1}) {
                const double reach = curve.spread.empty() ? 0 : side * curve.spread[i];
                m_x.include(curve.x[i] + (curve.vertical ? reach : 0), m_panel.x.log);
                m_y.include(curve.y[i] + (curve.vertical ? 0 : reach), m_panel.y.log);
            }
        }
    }
    for (const double edge : m_panel.map ? m_panel.map->xEdges : std::vector<double>())
        m_x.include(edge, m_panel.x.log);
    for (const double edge : m_panel.map ? m_panel.map->yEdges : std::vector<double>())
        m_y.include(edge, m_panel.y.log);
    for (const double value : m_panel.x.covers)
        m_x.include(value, m_panel.x.log);
    for (const double value : m_panel.y.covers)
        m_y.include(value, m_panel.y.log);
    m_x = m_x.padded(m_panel.x);
    m_y = m_y.padded(m_panel.y);
}

void PanelPlot::resetAxes()
{
    styleAxis(*this, QwtAxis::XBottom, m_panel.x, m_x);
    styleAxis(*this, QwtAxis::YLeft, m_panel.y, m_y);
    setAxisVisible(QwtAxis::XBottom, !m_panel.isPicture);
    setAxisVisible(QwtAxis::YLeft, !m_panel.isPicture && !m_panel.y.name.empty());
}

double PanelPlot::unitsPerPixel(QSizeF canvasSize) const
{
    if (canvasSize.isEmpty())
        return 0;
    return std::max((m_x.high - m_x.low) / canvasSize.width(), (m_y.high - m_y.low) / canvasSize.height());
}

void PanelPlot::fitScales(QSizeF canvasSize)
{
    if (!m_panel.equalScales || canvasSize.isEmpty() || m_zoomed)
        return;
    const double perPixel = std::max(unitsPerPixel(canvasSize), m_panel.isPicture ? m_sharedScale : 0);
    const auto fit = [&](QwtAxis::Position position, Span span, double pixels, bool inverted) {
        const double half = (inverted ? -0.5 : 0.5) * perPixel * pixels;
        setAxisScale(position, (span.low + span.high) / 2 - half, (span.low + span.high) / 2 + half);
    };
    fit(QwtAxis::XBottom, m_x, canvasSize.width(), m_panel.x.inverted);
    fit(QwtAxis::YLeft, m_y, canvasSize.height(), m_panel.y.inverted);
    updateAxes();
}

void PanelPlot::attachFurniture()
{
    if (!m_panel.isPicture)
        (new Frame)->attach(this);
    attachRegions(*this, m_panel);
    if (!m_panel.leftMark.empty()) {
        attachSideMark(*this, m_panel.leftMark, *m_panel.map, Qt::AlignLeft);
        attachSideMark(*this, m_panel.rightMark, *m_panel.map, Qt::AlignRight);
    }
    if (m_panel.cursor)
        attachRule(*this, QwtPlotMarker::Cross, {m_panel.cursor->first, m_panel.cursor->second},
                   QColor(0, 180, 216, 170));
    if (m_panel.map)
        return;
    auto* grid = new QwtPlotGrid;
    grid->setMajorPen(palette().color(QPalette::Midlight), 0.8);
    grid->attach(this);
    if (!m_panel.x.tight && m_x.low < 0 && m_x.high > 0)
        attachRule(*this, QwtPlotMarker::VLine, {}, palette().color(QPalette::Mid));
    if (!m_panel.y.tight && !m_panel.y.name.empty() && m_y.low < 0 && m_y.high > 0)
        attachRule(*this, QwtPlotMarker::HLine, {}, palette().color(QPalette::Mid));
    if (!m_panel.guide)
        return;
    m_guide = new QwtPlotCurve;
    m_guide->setPen(palette().color(QPalette::Mid), 1.3, Qt::DashLine);
    m_guide->setRenderHint(QwtPlotItem::RenderAntialiased);
    m_guide->setItemAttribute(QwtPlotItem::Legend, false);
    m_guide->attach(this);
    m_guideLabel = new QwtPlotMarker;
    QwtText label = plainText(m_panel.guide->label, font());
    label.setColor(palette().color(QPalette::WindowText));
    m_guideLabel->setLabel(label);
    m_guideLabel->setLabelAlignment(Qt::AlignTop | Qt::AlignRight);
    m_guideLabel->attach(this);
    placeGuide();
}

void PanelPlot::placeGuide()
{
    const auto& [slope, label, x, y, span] = *m_panel.guide;
    m_guide->setSamples(
        QVector<QPointF>{{x / span, y * std::pow(span, -slope)}, {x * span, y * std::pow(span, slope)}});
    m_guideLabel->setValue(x, y);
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
                std::tie(least, nearest) = std::pair(
                    apart, Names{curve.pointNames[i], reading(m_panel.y.name, curve.y[i], m_panel.y.units)});
        }
    }
    return nearest;
}

QString PanelPlot::readout(QPointF point) const
{
    Names lines = namesNear(point);
    if (!lines.empty())
        return qt(join(lines, "\n"));
    for (const auto& [axis, value] : {std::pair{&m_panel.x, point.x()}, {&m_panel.y, point.y()}}) {
        if (!axis->name.empty() && axis->categories.empty())
            lines.push_back(reading(axis->name, value, axis->units));
        if (!axis->reciprocalName.empty())
            lines.push_back(
                reading(axis->reciprocalName, axis->reciprocalScale / std::abs(value), axis->reciprocalUnits));
    }
    const double value = m_panel.map ? valueAt(*m_panel.map, m_panel.map->values, point.x(), point.y()) : gap;
    if (!std::isnan(value))
        lines.push_back(reading(m_panel.map->scale.name, value, m_panel.map->scale.units));
    return qt(join(lines, "\n"));
}

FigurePanel PanelPlot::zoomedPanel() const
{
    FigurePanel shown = m_panel;
    if (m_zoomed) {
        const auto limitsOf = [&](QwtAxis::Position position) {
            const QwtInterval interval = axisInterval(position).normalized();
            return std::pair(interval.minValue(), interval.maxValue());
        };
        shown.x.limits = limitsOf(QwtAxis::XBottom);
        shown.y.limits = limitsOf(QwtAxis::YLeft);
    }
    return shown;
}

void PanelPlot::hideVerticalLabels()
{
    axisScaleDraw(QwtAxis::YLeft)->enableComponent(QwtAbstractScaleDraw::Labels, false);
    setAxisTitle(QwtAxis::YLeft, "");
}

void PanelPlot::resetZoom()
{
    const bool labelled = axisScaleDraw(QwtAxis::YLeft)->hasComponent(QwtAbstractScaleDraw::Labels);
    m_zoomed = false;
    resetAxes();
    if (!labelled)
        hideVerticalLabels();
    fitScales(canvas()->size());
    replot();
}

QPointF PanelPlot::pointAt(QPointF pixel) const
{
    return {invTransform(QwtAxis::XBottom, pixel.x()), invTransform(QwtAxis::YLeft, pixel.y())};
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
    if (mouse.type() == QEvent::MouseButtonRelease) {
        m_pressed.reset();
        delete std::exchange(m_band, nullptr);
        if (!dragged)
            emit clicked(pointAt(here));
        else if (m_panel.selectable)
            emit boxed(QRectF(pointAt(start), pointAt(here)).normalized());
        return;
    }
    if (m_panel.selectable && dragged) {
        m_band = m_band ? m_band : new QRubberBand(QRubberBand::Rectangle, canvas());
        m_band->setGeometry(QRectF(start, here).normalized().toRect());
        m_band->show();
    }
    if (m_guide) {
        m_panel.guide->x = pointAt(here).x();
        m_panel.guide->y = pointAt(here).y();
        placeGuide();
        replot();
    }
    emit pointed(pointAt(here));
}

bool PanelPlot::eventFilter(QObject* watched, QEvent* event)
{
    switch (watched == canvas() ? event->type() : QEvent::None) {
    case QEvent::MouseButtonDblClick: resetZoom(); break;
    case QEvent::Wheel: m_zoomed = true; break;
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
