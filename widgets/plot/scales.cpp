#include "widgets/plot/scales.h"

#include "compute/field/units.h"
#include "widgets/plot/qt_text.h"

#include <qwt_plot.h>
#include <qwt_scale_draw.h>
#include <qwt_scale_engine.h>
#include <qwt_scale_widget.h>

namespace halocline {
namespace {

class TickLabels final : public QwtScaleDraw {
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

    [[nodiscard]] QwtText label(double value) const override
    {
        if (!m_categories.empty())
            return {value >= 0 && value < static_cast<double>(m_categories.size())
                        ? qt(m_categories[static_cast<std::size_t>(value)])
                        : QString(),
                    QwtText::PlainText};
        const double power = std::round(std::log10(value));
        if (m_log && std::abs(std::log10(value) - power) < 1e-9)
            return {qt("10" + superscript(std::to_string(std::lround(power)))), QwtText::PlainText};
        const bool isZero = !m_log && std::abs(value) < 1e-9 * std::abs(scaleDiv().range());
        return {QString::number(isZero ? 0 : value / m_unit, 'g', m_log ? 3 : 9).replace('-', QChar(0x2212)),
                QwtText::PlainText};
    }

private:
    Names m_categories;
    bool m_log;
    double m_unit;
};

} // namespace

void Span::include(double value, bool log)
{
    if (std::isfinite(value) && (!log || value > 0)) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
}

Span Span::padded(const FigureAxis& axis) const
{
    if (low > high)
        return {axis.log ? 0.1 : 0, 1};
    if (axis.log) {
        // Bins that hold only rounding would squeeze the rest into a corner.
        const double margin = axis.tight && low < high ? 1 : 2;
        return {std::max(low, high * 1e-12) / margin, high * margin};
    }
    const bool flat = high - low <= 1e-9 * std::abs(high);
    const double margin = flat ? (high == 0 ? 1 : std::abs(high) / 100) : axis.tight ? 0 : (high - low) / 20;
    return {low - margin, high + margin};
}

QwtText plainText(std::string_view text, const QFont& font)
{
    QwtText result(qt(text), QwtText::PlainText);
    result.setFont(font);
    return result;
}

void styleAxis(QwtPlot& plot, QwtAxis::Position position, const FigureAxis& axis, Span span)
{
    const double largest = std::max(std::abs(span.low), std::abs(span.high));
    const bool inHours = axis.tight && !axis.log && axis.units == "s" && largest >= 7200;
    const int power = axis.log || inHours || (largest >= 0.01 && largest < 1e5)
                          ? 0
                          : static_cast<int>(std::floor(std::log10(largest)));
    const double unit = inHours ? 3600 : std::pow(10.0, power);
    const std::string units = trimmed((power == 0 ? "" : "10" + superscript(std::to_string(power)) + " ")
                                      + (inHours ? "h" : Units(axis.units).pretty()));

    if (axis.log)
        plot.setAxisScaleEngine(position, new QwtLogScaleEngine);
    plot.setAxisScaleDraw(position, new TickLabels(axis.log, unit, axis.categories));
    const bool manyDigits = !axis.log && span.high - span.low < largest / 20;
    const int ticks = axis.log ? 8 : QwtAxis::isXAxis(position) ? (manyDigits ? 4 : 6) : 7;
    plot.setAxisMaxMajor(position, ticks);
    plot.setAxisMaxMinor(position, axis.log ? 9 : 0);
    const double step = inHours ? unit * QwtScaleArithmetic::divideInterval((span.high - span.low) / unit, ticks, 10)
                        : axis.categories.empty() ? 0
                                                  : 1;
    plot.setAxisScale(position, axis.inverted ? span.high : span.low, axis.inverted ? span.low : span.high, step);
    plot.setAxisTitle(position,
                      plainText(units.empty() ? axis.name : fmt::format("{} ({})", axis.name, units), plot.font()));
    plot.setAxisFont(position, plot.font());
    // Room for a label at either end, whether or not there is one, so that neighbouring frames line up.
    const int overhang = QwtAxis::isXAxis(position) ? 14 : 9;
    plot.axisWidget(position)->setMinBorderDist(overhang, overhang);
    plot.axisWidget(position)->setMargin(0);
    plot.axisWidget(position)->setSpacing(6);
}

} // namespace halocline
