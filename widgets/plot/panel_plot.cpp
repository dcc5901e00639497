#include "widgets/plot/panel_plot.h"

#include "widgets/figure/colour_scale.h"
#include "widgets/figure/map_cells.h"
#include "widgets/plot/chart_items.h"
#include "widgets/plot/curve_items.h"
#include "widgets/plot/frames.h"
#include "widgets/plot/heat_map_item.h"
#include "widgets/plot/region_items.h"
#include "widgets/plot/theme.h"

#include <QPainter>
#include <qwt_plot_canvas.h>
#include <qwt_plot_curve.h>
#include <qwt_plot_grid.h>
#include <qwt_plot_marker.h>
#include <qwt_plot_rasteritem.h>
#include <qwt_scale_draw.h>
#include <qwt_scale_map.h>
#include <qwt_symbol.h>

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

/// A chart's axes are no lines of the grid, so it has a ring in place of a cross.
void attachCursor(QwtPlot& plot, const HeatMap* map, MapPoint cursor)
{
    if (!map || !map->chart)
        return attachRule(plot, QwtPlotMarker::Cross, {cursor.x, cursor.y}, QColor(0, 180, 216, 170));
    const MapPoint centre = drawnCentre(*map, cellOnGridAt(*map, cursor));
    if (std::isnan(centre.x + centre.y))
        return;
    for (const QPen& pen : {QPen(Qt::white, 3.5), QPen(Qt::black, 1.3)}) {
        auto* ring = new QwtPlotMarker;
        ring->setSymbol(new QwtSymbol(QwtSymbol::Ellipse, Qt::NoBrush, pen, {11, 11}));
        ring->setRenderHint(QwtPlotItem::RenderAntialiased);
        ring->setValue(centre.x, centre.y);
        ring->setZ(15);
        ring->attach(&plot);
    }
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
    setPlotLayout(new FrameLayout);
    offerMouse();
    setPanel(std::move(panel), withColourBar, dark);
}

void PanelPlot::setPanel(FigurePanel panel, bool withColourBar, bool dark)
{
    const auto same = [](const FigureAxis& a, const FigureAxis& b) {
        return std::tie(a.name, a.units, a.log, a.limits) == std::tie(b.name, b.units, b.log, b.limits);
    };
    const auto chartOf
        = [](const FigurePanel& each) { return each.map && each.stretch > 0 ? each.map->chart : nullptr; };
    const bool keepsAxes = same(m_panel.x, panel.x) && same(m_panel.y, panel.y) && chartOf(m_panel) == chartOf(panel);
    if (!panel.zoom && keepsAxes)
        panel.zoom = zoom();
    detachItems();
    m_guide = nullptr;
    m_panel = std::move(panel);
    m_zoomed = m_panel.zoom.has_value();
    style(dark);
    measure();
    resetAxes();
    setAxisVisible(QwtAxis::YRight, m_panel.map && withColourBar);
    if (m_panel.map)
        attachHeatMap(*this, withColourBar);
    attachCurves(*this, m_panel, m_x, m_y);
    attachFurniture();
    fitScales(canvas()->size());
    if (isProjected())
        markGraticule(*this, *m_panel.map->chart);
    updateAxes();
    static_cast<QwtPlotCanvas*>(canvas())->invalidateBackingStore();
    canvas()->update();
}

FrameLayout& PanelPlot::frames()
{
    return static_cast<FrameLayout&>(*plotLayout());
}

bool PanelPlot::isOnGlobe() const
{
    return m_panel.map && m_panel.map->chart && m_panel.map->chart->kind != Chart::Kind::Plane;
}

bool PanelPlot::isProjected() const
{
    return isOnGlobe() && m_panel.map->chart->kind != Chart::Kind::Degrees;
}

void PanelPlot::replot()
{
    if (isProjected())
        markGraticule(*this, *m_panel.map->chart);
    QwtPlot::replot();
}

void PanelPlot::drawAside(const std::function<void()>& draw) const
{
    if (m_export)
        m_export->aside(draw);
    else
        draw();
}

RasterKeeper::Raster PanelPlot::rasterFor(const MosaicRaster::View& view)
{
    return m_export ? std::make_shared<const MosaicRaster>(view) : m_rasters.nearest(view);
}

void PanelPlot::redrawCells()
{
    for (QwtPlotItem* item : itemList())
        if (auto* cells = dynamic_cast<QwtPlotRasterItem*>(item))
            cells->invalidateCache();
    replot();
}

/// An export lays the plot out for its own box. The events that come while it waits would undo that.
bool PanelPlot::event(QEvent* event)
{
    const bool laysOut = event->type() == QEvent::LayoutRequest || event->type() == QEvent::PolishRequest;
    return (m_export && laysOut) || QwtPlot::event(event);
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
    const bool isTyped = !m_panel.typedTitle.empty();
    const std::string title = trimmed(m_panel.letter + " " + (isTyped ? m_panel.typedTitle : m_panel.title));
    setTitle(isTyped ? typedText(title, font()) : plainText(title, font()));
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
    if (const std::optional<HeatMap>& map = m_panel.map) {
        const auto [left, right, bottom, top] = drawnBounds(*map);
        for (const double edge : map->chart ? Values{left, right} : map->xEdges)
            m_x.include(edge, m_panel.x.log);
        for (const double edge : map->chart ? Values{bottom, top} : map->yEdges)
            m_y.include(edge, m_panel.y.log);
    }
    for (const double value : m_panel.x.covers)
        m_x.include(value, m_panel.x.log);
    for (const double value : m_panel.y.covers)
        m_y.include(value, m_panel.y.log);
    m_x = m_x.padded(m_panel.x);
    m_y = m_y.padded(m_panel.y);
}

void PanelPlot::resetAxes()
{
    const std::optional<Rectangle>& zoom = m_panel.zoom;
    styleAxis(*this, QwtAxis::XBottom, m_panel.x, zoom ? Span{zoom->left, zoom->right} : m_x);
    styleAxis(*this, QwtAxis::YLeft, m_panel.y, zoom ? Span{zoom->bottom, zoom->top} : m_y);
    // The ticks of a map say what they are.
    for (const auto& [position, axis] : {std::pair{QwtAxis::XBottom, &m_panel.x}, {QwtAxis::YLeft, &m_panel.y}})
        if (isOnGlobe() && axis->label.empty())
            setAxisTitle(position, "");
    frames().aspect = aspectOf(m_panel);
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
    if (!m_panel.isPicture && !(isOnGlobe() && m_panel.map->chart->kind == Chart::Kind::World))
        (new Frame)->attach(this);
    attachRegions(*this, m_panel);
    if (!m_panel.leftMark.empty()) {
        attachSideMark(*this, m_panel.leftMark, *m_panel.map, Qt::AlignLeft);
        attachSideMark(*this, m_panel.rightMark, *m_panel.map, Qt::AlignRight);
    }
    if (m_panel.cursor)
        attachCursor(*this, m_panel.map ? &*m_panel.map : nullptr, {m_panel.cursor->first, m_panel.cursor->second});
    if (!m_panel.map || (isOnGlobe() && !isProjected()))
        attachGrid();
    if (m_panel.guide)
        attachGuide();
}

void PanelPlot::attachGrid()
{
    auto* grid = new QwtPlotGrid;
    grid->setMajorPen(m_panel.map ? QColor(70, 70, 70, 70) : palette().color(QPalette::Midlight), 0.8);
    grid->attach(this);
    if (!m_panel.x.tight && m_x.low < 0 && m_x.high > 0)
        attachRule(*this, QwtPlotMarker::VLine, {}, palette().color(QPalette::Mid));
    if (!m_panel.y.tight && !m_panel.y.name.empty() && m_y.low < 0 && m_y.high > 0)
        attachRule(*this, QwtPlotMarker::HLine, {}, palette().color(QPalette::Mid));
}

void PanelPlot::attachGuide()
{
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

std::pair<double, double> PanelPlot::colourLimits() const
{
    const ColourScale scale = colourScaleOf(*m_panel.map);
    return {scale.low, scale.high};
}

std::optional<Rectangle> PanelPlot::zoom() const
{
    if (!m_zoomed)
        return std::nullopt;
    const QwtInterval across = axisInterval(QwtAxis::XBottom).normalized();
    const QwtInterval up = axisInterval(QwtAxis::YLeft).normalized();
    return Rectangle{across.minValue(), across.maxValue(), up.minValue(), up.maxValue()};
}

void PanelPlot::hideVerticalLabels()
{
    axisScaleDraw(QwtAxis::YLeft)->enableComponent(QwtAbstractScaleDraw::Labels, false);
    setAxisTitle(QwtAxis::YLeft, "");
}

void PanelPlot::resetZoom()
{
    const bool wasZoomed = std::exchange(m_zoomed, false);
    m_panel.zoom.reset();
    resetAxes();
    fitScales(canvas()->size());
    replot();
    if (wasZoomed)
        emit zoomed();
}

} // namespace halocline
