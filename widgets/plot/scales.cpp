#include "widgets/plot/scales.h"

#include "compute/field/dates.h"
#include "compute/field/units.h"
#include "widgets/figure/tex.h"
#include "widgets/plot/qt_text.h"

#include <QPainter>
#include <qwt_interval.h>
#include <qwt_plot.h>
#include <qwt_scale_draw.h>
#include <qwt_scale_engine.h>
#include <qwt_scale_map.h>
#include <qwt_scale_widget.h>

namespace halocline {
namespace {

/// A log axis whose ends differ by less holds too few powers of ten.
constexpr double shortLogSpan = 50;

class TickLabels : public QwtScaleDraw {
public:
    TickLabels(bool log, double unit, Names categories)
        : m_categories(std::move(categories))
        , m_log(log)
        , m_unit(unit)
    {
        enableComponent(Backbone, false);
        setTickLength(QwtScaleDiv::MajorTick, 4);
        setTickLength(QwtScaleDiv::MediumTick, log ? 2 : 0);
        setTickLength(QwtScaleDiv::MinorTick, log ? 2 : 0);
        setSpacing(3);
    }

    /// Of the colour bar beside it, low and high. An invalid colour leaves that end flat.
    void pointEnds(const std::array<QColor, 2>& colours, double width, double distance)
    {
        enableComponent(Backbone, true);
        std::tie(m_ends, m_barWidth, m_barDistance) = std::tie(colours, width, distance);
    }

    [[nodiscard]] QwtText label(double value) const override
    {
        if (!m_categories.empty())
            return {value >= 0 && value < static_cast<double>(m_categories.size())
                        ? qt(m_categories[static_cast<std::size_t>(value)])
                        : QString(),
                    QwtText::PlainText};
        const double power = std::round(std::log10(value));
        // Where there are ticks within decades, all read alike.
        const auto [low, high] = std::minmax({scaleDiv().lowerBound(), scaleDiv().upperBound()});
        const bool plain = high < shortLogSpan * low;
        if (m_log && !(plain && std::abs(power) <= 3) && std::abs(std::log10(value) - power) < 1e-9)
            return {qt("10" + superscript(std::to_string(std::lround(power)))), QwtText::PlainText};
        const bool isZero = !m_log && std::abs(value) < 1e-9 * std::abs(scaleDiv().range());
        return {qt(numberText(isZero ? 0 : value / m_unit, m_log ? 4 : 9)), QwtText::PlainText};
    }

protected:
    void drawBackbone(QPainter* painter) const override
    {
        const double right = pos().x() - m_barDistance;
        painter->setPen(Qt::NoPen);
        painter->setRenderHint(QPainter::Antialiasing);
        for (const auto& [colour, base, tip] :
             {std::tuple(m_ends[0], pos().y() + length(), 8), {m_ends[1], pos().y() + 0.5, -8}}) {
            painter->setBrush(colour.isValid() ? QBrush(colour) : QBrush());
            painter->drawPolygon(
                QPolygonF{{right - m_barWidth, base}, {right, base}, {right - m_barWidth / 2, base + tip}});
        }
    }

    /// On a short axis, only every second or third number has room.
    void drawLabel(QPainter* painter, double value) const override
    {
        const QList<double> ticks = scaleDiv().ticks(QwtScaleDiv::MajorTick);
        const double needed
            = orientation() == Qt::Horizontal ? maxLabelWidth(painter->font()) + 6 : maxLabelHeight(painter->font());
        const double room
            = ticks.size() < 2 ? needed : std::abs(scaleMap().transform(ticks[1]) - scaleMap().transform(ticks[0]));
        const auto every = static_cast<qsizetype>(std::ceil(needed / std::max(room, 1.0)));
        if (!m_categories.empty() || (ticks.indexOf(value) - std::max<qsizetype>(ticks.indexOf(0.0), 0)) % every == 0)
            QwtScaleDraw::drawLabel(painter, value);
    }

private:
    Names m_categories;
    bool m_log;
    double m_unit;
    std::array<QColor, 2> m_ends;
    double m_barWidth = 0;
    double m_barDistance = 0;
};

class OwnLabels final : public TickLabels {
public:
    explicit OwnLabels(std::function<std::string(double)> textOf)
        : TickLabels(false, 1, {})
        , m_textOf(std::move(textOf))
    {
    }

    [[nodiscard]] QwtText label(double value) const override { return {qt(m_textOf(value)), QwtText::PlainText}; }

private:
    std::function<std::string(double)> m_textOf;
};

void setAngleScale(QwtPlot& plot, QwtAxis::Position position, const FigureAxis& axis, Span span)
{
    const double width = span.high - span.low;
    plot.setAxisScaleDraw(position, new OwnLabels([of = axis.metric](double value) { return angleText(value, of); }));
    plot.setAxisMaxMajor(position, 6);
    plot.setAxisMaxMinor(position, 0);
    plot.setAxisScale(position, span.low, span.high, width < 100 ? 0 : 30 * std::ceil(width / 240));
}

/// Ticks at whole hours, days, months or years.
class DateLabels final : public QwtScaleDraw {
public:
    DateLabels(const TimeUnits& time, Span span)
        : m_time(time)
        , m_withHours(time.secondsSince1970(span.high) - time.secondsSince1970(span.low) < 5 * 86400)
    {
        enableComponent(Backbone, false);
        setTickLength(QwtScaleDiv::MajorTick, 4);
    }

    [[nodiscard]] QwtText label(double value) const override
    {
        const QString date = qt(m_time.dateText(value).value_or(""));
        return {m_withHours ? QString(date).replace(' ', '\n') : date.section(' ', 0, 0), QwtText::PlainText};
    }

private:
    TimeUnits m_time;
    bool m_withHours;
};

void setDateScale(QwtPlot& plot, QwtAxis::Position position, const TimeUnits& time, Span span)
{
    const std::vector<double> ticks = time.ticks(span.low, span.high);
    plot.setAxisScaleDraw(position, new DateLabels(time, span));
    plot.setAxisScaleDiv(position, QwtScaleDiv(span.low, span.high, {}, {}, {ticks.begin(), ticks.end()}));
}

void labelWithinDecades(QwtPlot& plot, QwtAxis::Position position, Span span, bool inverted)
{
    QList<double> major;
    QList<double> minor;
    for (int power = static_cast<int>(std::floor(std::log10(span.low))); std::pow(10.0, power) <= span.high; ++power)
        for (int digit = 1; digit < 10; ++digit)
            (digit == 1 || digit == 2 || digit == 5 ? major : minor) << digit * std::pow(10.0, power);
    const QwtScaleDiv ticks = QwtScaleDiv(span.low, span.high, minor, {}, major).bounded(span.low, span.high);
    plot.setAxisScaleDiv(position, inverted ? ticks.inverted() : ticks);
}

/// Returns the units of the ticks' numbers, or only their factor for an axis with the user's label.
std::string setNumberScale(QwtPlot& plot, QwtAxis::Position position, const FigureAxis& axis, Span span)
{
    const double largest = std::max(std::abs(span.low), std::abs(span.high));
    const bool mayConvert = axis.tight && !axis.log && axis.label.empty();
    const bool inHours = mayConvert && axis.units == "s" && largest >= 7200;
    const bool inKilometres = mayConvert && axis.units == "m" && largest >= 1e5;
    const bool isPlain = axis.log || inHours || inKilometres || (largest >= 0.01 && largest < 1e5);
    const int power = isPlain ? 0 : static_cast<int>(std::floor(std::log10(largest)));
    const double unit = inHours ? 3600 : std::pow(10.0, inKilometres ? 3 : power);

    plot.setAxisScaleDraw(position, new TickLabels(axis.log, unit, axis.categories));
    const bool manyDigits = !axis.log && span.high - span.low < largest / 20;
    const int ticks = axis.log ? 8 : QwtAxis::isXAxis(position) ? (manyDigits ? 4 : 6) : 7;
    plot.setAxisMaxMajor(position, ticks);
    plot.setAxisMaxMinor(position, axis.log ? 9 : 0);
    const double step = inHours ? unit * QwtScaleArithmetic::divideInterval((span.high - span.low) / unit, ticks, 10)
                        : axis.categories.empty() ? 0
                                                  : 1;
    plot.setAxisScale(position, axis.inverted ? span.high : span.low, axis.inverted ? span.low : span.high, step);
    if (axis.log && span.high < shortLogSpan * span.low)
        labelWithinDecades(plot, position, span, axis.inverted);
    const std::string factor = power == 0 ? "" : "10" + superscript(std::to_string(power)) + " ";
    if (inHours || inKilometres)
        return inHours ? "h" : "km";
    return trimmed(factor + (axis.label.empty() ? Units(axis.units).pretty() : ""));
}

} // namespace

QwtText plainText(std::string_view text, const QFont& font)
{
    QwtText result(qt(text), QwtText::PlainText);
    result.setFont(font);
    // A label that is cut short may read as another quantity.
    result.setRenderFlags(Qt::AlignCenter | Qt::TextWordWrap);
    return result;
}

void pointColourBar(QwtPlot& plot, const std::array<QColor, 2>& colours)
{
    const QwtScaleWidget& bar = *plot.axisWidget(QwtAxis::YRight);
    if (auto* ticks = dynamic_cast<TickLabels*>(plot.axisScaleDraw(QwtAxis::YRight)))
        ticks->pointEnds(colours, bar.colorBarWidth(), bar.spacing());
}

QwtText typedText(const std::string& text, const QFont& font)
{
    QwtText result = plainText(text, font);
    try {
        if (const std::optional<std::string> html = htmlOfTex(text))
            result.setText(qt(*html), QwtText::RichText);
    } catch (const UsageError&) {
        // The figure's warnings say why it stays as it was typed.
        return result;
    }
    return result;
}

void setOwnTicks(QwtPlot& plot, QwtAxis::Position position, const QwtInterval& shown,
                 std::map<double, std::string> labels, bool withMarks)
{
    const auto places = std::views::keys(labels);
    const QwtScaleDiv ticks(shown.minValue(), shown.maxValue(), {}, {}, {places.begin(), places.end()});
    auto* draw = new OwnLabels(
        [labels = std::move(labels)](double value) { return labels.contains(value) ? labels.at(value) : ""; });
    draw->setTickLength(QwtScaleDiv::MajorTick, withMarks ? 4 : 0);
    plot.setAxisScaleDraw(position, draw);
    plot.setAxisScaleDiv(position, ticks);
}

void styleAxis(QwtPlot& plot, QwtAxis::Position position, const FigureAxis& axis, Span span)
{
    plot.setAxisScaleEngine(position,
                            axis.log ? static_cast<QwtScaleEngine*>(new QwtLogScaleEngine) : new QwtLinearScaleEngine);
    std::string units;
    if (const auto time = TimeUnits::parse(axis.units, axis.calendar); time && axis.tight && !axis.log)
        setDateScale(plot, position, *time, span);
    else if (axis.metric != Metric::Linear)
        setAngleScale(plot, position, axis, span);
    else
        units = setNumberScale(plot, position, axis, span);
    const std::string usual = units.empty() ? axis.name : fmt::format("{} ({})", axis.name, units);
    plot.setAxisTitle(position, axis.label.empty()
                                    ? plainText(usual, plot.font())
                                    : typedText(axis.label + (units.empty() ? "" : "  ×" + units), plot.font()));
    plot.setAxisFont(position, plot.font());
    // Room for a label at either end, whether or not there is one, so that neighbouring frames line up.
    const int overhang = QwtAxis::isXAxis(position) ? 14 : 9;
    plot.axisWidget(position)->setMinBorderDist(overhang, overhang);
    plot.axisWidget(position)->setMargin(0);
    plot.axisWidget(position)->setSpacing(6);
}

} // namespace halocline
