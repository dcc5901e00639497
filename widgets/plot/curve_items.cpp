#include "widgets/plot/curve_items.h"

#include "widgets/plot/heat_map_item.h"

#include <QPainter>
#include <qwt_legend_data.h>
#include <qwt_plot.h>
#include <qwt_plot_curve.h>
#include <qwt_plot_intervalcurve.h>
#include <qwt_plot_legenditem.h>
#include <qwt_scale_map.h>
#include <qwt_symbol.h>

#include <algorithm>
#include <array>
#include <set>

namespace halocline {
namespace {

// Okabe and Ito's colours.
constexpr std::array<QRgb, 7> colours{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x555555};

bool drawable(const FigurePanel& panel, const Curve& curve, Index i)
{
    const auto fits = [](double value, bool log) { return std::isfinite(value) && (!log || value > 0); };
    return fits(curve.x[i], panel.x.log) && fits(curve.y[i], panel.y.log);
}

/// The stretches between gaps, so that no line bridges one.
std::vector<Range> stretches(const FigurePanel& panel, const Curve& curve)
{
    std::vector<Range> runs;
    for (Index i = 0; i < std::ssize(curve.x); ++i) {
        if (!drawable(panel, curve, i))
            continue;
        if (runs.empty() || runs.back().end < i)
            runs.push_back({i, i});
        runs.back().end = i + 1;
    }
    return runs;
}

QColor colourOf(const QwtPlot& plot, const Curve& curve)
{
    const bool dark = plot.palette().color(QPalette::Window).lightness() < 128;
    return curve.rgb ? QColor(*curve.rgb) : curveColour(curve.colour).lighter(dark ? 130 : 100);
}

Qt::PenStyle dashesOf(const Curve& curve)
{
    switch (curve.stroke) {
    case Curve::Stroke::Solid: return Qt::SolidLine;
    case Curve::Stroke::Dashed: return Qt::DashLine;
    case Curve::Stroke::Dotted: return Qt::DotLine;
    case Curve::Stroke::DashDot: return Qt::DashDotLine;
    default: break;
    }
    if (curve.style == Curve::Style::Faint)
        return Qt::DotLine;
    if (curve.dashes > 0)
        return std::array{Qt::DashLine, Qt::DotLine, Qt::DashDotLine}[(curve.dashes - 1) % 3];
    return curve.colour >= std::ssize(colours) || curve.style == Curve::Style::Pinned ? Qt::DashLine : Qt::SolidLine;
}

void attachBand(QwtPlot& plot, const Curve& curve, Range run)
{
    QVector<QwtIntervalSample> samples;
    for (Index i = run.begin; i < run.end; ++i) {
        const double value = curve.vertical ? curve.x[i] : curve.y[i];
        samples.append({curve.vertical ? curve.y[i] : curve.x[i], value - curve.spread[i], value + curve.spread[i]});
    }
    QColor shade = colourOf(plot, curve);
    shade.setAlpha(curve.style == Curve::Style::Band ? 32 : 48);
    auto* band = new QwtPlotIntervalCurve;
    band->setOrientation(curve.vertical ? Qt::Horizontal : Qt::Vertical);
    band->setSamples(samples);
    band->setPen(QPen(Qt::NoPen));
    band->setBrush(shade);
    band->setItemAttribute(QwtPlotItem::Legend, false);
    band->setRenderHint(QwtPlotItem::RenderAntialiased);
    band->attach(&plot);
}

/// Whether it swings across its own range many times. A thin line then shows more, and is drawn far sooner.
bool isJagged(const Curve& curve, Range run)
{
    const std::span values = std::span(curve.vertical ? curve.x : curve.y).subspan(run.begin, run.size());
    double travel = 0;
    for (std::size_t i = 1; i < values.size(); ++i)
        travel += std::abs(values[i] - values[i - 1]);
    return travel > 15 * (std::ranges::max(values) - std::ranges::min(values));
}

/// Of a long line, draws only the points that show: the first, the extremes and the last in each sliver of a pixel.
class ThinnedCurve final : public QwtPlotCurve {
public:
    ThinnedCurve(const QwtText& title, bool vertical)
        : QwtPlotCurve(title)
        , m_vertical(vertical)
    {
    }

protected:
    void drawLines(QPainter* painter, const QwtScaleMap& xMap, const QwtScaleMap& yMap, const QRectF& canvas, int from,
                   int to) const override
    {
        constexpr int fewPoints = 20000;
        if (to - from < fewPoints)
            return QwtPlotCurve::drawLines(painter, xMap, yMap, canvas, from, to);
        const double slivers = 2 * std::max(painter->deviceTransform().m11(), 2.0);
        QwtPlotCurve thinned;
        thinned.setSamples(pointsThatShow(m_vertical ? yMap : xMap, slivers, {from, to + 1}));
        thinned.setPen(pen());
        thinned.setPaintAttribute(FilterPoints, false);
        thinned.draw(painter, xMap, yMap, canvas);
    }

private:
    [[nodiscard]] QVector<QPointF> pointsThatShow(const QwtScaleMap& along, double sliversPerPixel, Range range) const
    {
        const auto point = [&](Index i) { return m_vertical ? data()->sample(i).transposed() : data()->sample(i); };
        const auto sliverOf = [&](Index i) { return std::floor(along.transform(point(i).x()) * sliversPerPixel); };
        QVector<QPointF> kept;
        for (Index first = range.begin, last = 0; first < range.end; first = last + 1) {
            const double sliver = sliverOf(first);
            Index lowest = first;
            Index highest = first;
            for (last = first; last + 1 < range.end && sliverOf(last + 1) == sliver;) {
                ++last;
                lowest = point(last).y() < point(lowest).y() ? last : lowest;
                highest = point(last).y() > point(highest).y() ? last : highest;
            }
            for (const Index i : std::set{first, lowest, highest, last})
                kept.append(data()->sample(i));
        }
        return kept;
    }

    bool m_vertical;
};

void attachLine(QwtPlot& plot, const Curve& curve, Range run, bool inLegend)
{
    const QColor colour = colourOf(plot, curve);
    const bool isThin = curve.style == Curve::Style::Faint || isJagged(curve, run);
    const bool isPoints = curve.stroke == Curve::Stroke::Usual ? curve.style == Curve::Style::Points
                                                               : curve.stroke == Curve::Stroke::Points;
    auto* line = new ThinnedCurve(curve.name.empty() ? plainText(curve.label.typeset, plot.font())
                                                     : typedText(curve.name, plot.font()),
                                  curve.vertical);
    line->setSamples(&curve.x[run.begin], &curve.y[run.begin], static_cast<int>(run.size()));
    line->setPen(QPen(colour, isThin ? 1 : 1.8, dashesOf(curve), Qt::RoundCap, Qt::RoundJoin));
    if (curve.style == Curve::Style::Bars)
        line->setPen(QPen(colour, 12, Qt::SolidLine, Qt::FlatCap));
    line->setStyle(isPoints ? QwtPlotCurve::NoCurve : QwtPlotCurve::Lines);
    if (isPoints || (curve.style == Curve::Style::Line && run.size() <= 3))
        line->setSymbol(new QwtSymbol(QwtSymbol::Ellipse, colour, QPen(Qt::NoPen), {7, 7}));
    line->setRenderHint(QwtPlotItem::RenderAntialiased);
    line->setPaintAttribute(QwtPlotCurve::FilterPoints, false);
    line->setItemAttribute(QwtPlotItem::Legend, inLegend);
    line->setLegendAttribute(isPoints ? QwtPlotCurve::LegendShowSymbol : QwtPlotCurve::LegendShowLine);
    line->setLegendIconSize({22, 8});
    line->attach(&plot);
}

void attachGround(QwtPlot& plot, const FigurePanel& panel, const Curve& curve, Span y)
{
    QVector<QPointF> outline;
    for (std::size_t i = 0; i < curve.x.size(); ++i)
        outline.emplaceBack(curve.x[i], std::isnan(curve.y[i]) ? (panel.y.inverted ? y.low : y.high) : curve.y[i]);
    auto* ground = new QwtPlotCurve;
    ground->setSamples(outline);
    ground->setBaseline(panel.y.inverted ? y.high : y.low);
    ground->setBrush(QColor(landColour));
    ground->setPen(QColor(0x4a453e), 1);
    ground->setRenderHint(QwtPlotItem::RenderAntialiased);
    ground->setZ(9);
    ground->setItemAttribute(QwtPlotItem::Legend, false);
    ground->attach(&plot);
}

/// An entry of the legend for the bands, or the faint lines, of all curves.
void attachExplanation(QwtPlot& plot, const std::string& name, const QPen& pen)
{
    if (name.empty())
        return;
    auto* entry = new QwtPlotCurve(plainText(name, plot.font()));
    entry->setPen(pen);
    entry->setLegendAttribute(QwtPlotCurve::LegendShowLine);
    entry->setLegendIconSize({22, 8});
    entry->attach(&plot);
}

bool isNamed(const Curve& curve)
{
    return !curve.label.empty() || !curve.name.empty();
}

/// With rows as high as their text. Qwt's own would wrap it to no width, and allow for that.
class Legend final : public QwtPlotLegendItem {
public:
    [[nodiscard]] int heightForWidth(const QwtLegendData& entry, int) const override
    {
        return qCeil(entry.title().textSize(font()).height()) + 2;
    }

    /// One that is larger than its panel shrinks toward its corner.
    void draw(QPainter* painter, const QwtScaleMap& x, const QwtScaleMap& y, const QRectF& canvas) const override
    {
        const QRectF box = geometry(canvas);
        const QSizeF room = canvas.size() - 2 * QSizeF(offsetInCanvas(Qt::Horizontal), offsetInCanvas(Qt::Vertical));
        const double scale = std::min(room.width() / box.width(), room.height() / box.height());
        if (scale > 0 && scale < 1) {
            const QPointF corner(alignmentInCanvas().testFlag(Qt::AlignLeft) ? box.left() : box.right(),
                                 alignmentInCanvas().testFlag(Qt::AlignTop) ? box.top() : box.bottom());
            painter->translate(corner * (1 - scale));
            painter->scale(scale, scale);
        }
        QwtPlotLegendItem::draw(painter, x, y, canvas);
    }

protected:
    /// In the middle of its row, so that an overline has room.
    void drawLegendData(QPainter* painter, const QwtPlotItem* item, const QwtLegendData& entry,
                        const QRectF& row) const override
    {
        QwtText title = entry.title();
        title.setRenderFlags(Qt::AlignLeft | Qt::AlignVCenter);
        QwtLegendData centred = entry;
        centred.setValue(QwtLegendData::TitleRole, QVariant::fromValue(title));
        QwtPlotLegendItem::drawLegendData(painter, item, centred, row);
    }
};

double fractionOf(double value, Span span, const FigureAxis& axis)
{
    const double fraction = axis.log ? std::log(value / span.low) / std::log(span.high / span.low)
                                     : (value - span.low) / (span.high - span.low);
    return axis.inverted ? 1 - fraction : fraction;
}

/// Points count for more the nearer they are to a corner, so the size of the legend need not be known.
Qt::Alignment legendCorner(const FigurePanel& panel, Span x, Span y)
{
    if (const std::string& chosen = panel.legendCorner; !chosen.empty())
        return (chosen.ends_with("left") ? Qt::AlignLeft : Qt::AlignRight)
               | (chosen.starts_with("top") ? Qt::AlignTop : Qt::AlignBottom);
    std::array<double, 4> points{};
    for (const Curve& curve : panel.curves) {
        for (Index i = 0; i < std::ssize(curve.x); ++i) {
            const double across = drawable(panel, curve, i) ? fractionOf(curve.x[i], x, panel.x) - 0.5 : 0;
            const double up = drawable(panel, curve, i) ? fractionOf(curve.y[i], y, panel.y) - 0.5 : 0;
            if (std::abs(across) <= 0.5 && std::abs(up) <= 0.5)
                points[(across < 0 ? 1 : 0) + (up > 0 ? 2 : 0)]
                    += std::pow(std::min(std::abs(across), std::abs(up)), 2);
        }
    }
    const auto corner = std::ranges::min_element(points) - points.begin();
    return (corner % 2 == 0 ? Qt::AlignRight : Qt::AlignLeft) | (corner < 2 ? Qt::AlignBottom : Qt::AlignTop);
}

} // namespace

QColor curveColour(int index)
{
    return {colours[index % colours.size()]};
}

void attachCurves(QwtPlot& plot, const FigurePanel& panel, Span x, Span y)
{
    for (const Curve& curve : panel.curves) {
        if (curve.style == Curve::Style::Ground) {
            attachGround(plot, panel, curve, y);
            continue;
        }
        bool inLegend = isNamed(curve);
        for (const Range run : stretches(panel, curve)) {
            if (!curve.spread.empty())
                attachBand(plot, curve, run);
            if (curve.style != Curve::Style::Band)
                attachLine(plot, curve, run, std::exchange(inLegend, false));
        }
    }
    if (!panel.legend || (std::ranges::none_of(panel.curves, isNamed) && (panel.bandName + panel.faintName).empty()))
        return;
    attachExplanation(plot, panel.bandName, QPen(QColor(128, 128, 128, 70), 8, Qt::SolidLine, Qt::FlatCap));
    attachExplanation(plot, panel.faintName, QPen(plot.palette().color(QPalette::Mid), 1, Qt::DotLine));
    auto* legend = new Legend;
    legend->setMaxColumns(1);
    legend->setAlignmentInCanvas(legendCorner(panel, x, y));
    legend->setBorderPen(QPen(Qt::NoPen));
    QColor paper = plot.palette().color(QPalette::Window);
    paper.setAlpha(200);
    legend->setBackgroundBrush(paper);
    legend->setTextPen(plot.palette().color(QPalette::WindowText));
    legend->setFont(plot.font());
    legend->setItemSpacing(6);
    legend->setSpacing(0);
    legend->setItemMargin(0);
    legend->setMargin(3);
    legend->setOffsetInCanvas(Qt::Horizontal | Qt::Vertical, 5);
    legend->attach(&plot);
}

} // namespace halocline
