#include "widgets/plot/heat_map_item.h"

#include "widgets/plot/scales.h"

#include <qwt_color_map.h>
#include <qwt_interval.h>
#include <qwt_plot.h>
#include <qwt_plot_spectrogram.h>
#include <qwt_raster_data.h>
#include <qwt_scale_widget.h>

#include <algorithm>

namespace halocline {
namespace {

using Stops = std::vector<QRgb>;

// Samples of viridis and inferno (van der Walt and Smith), and of ColorBrewer's RdBu.
const Stops sequential{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725};
const Stops hot{0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4};
const Stops diverging{0x053061, 0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7,
                      0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b, 0x67001f};
const Stops grey{0x101010, 0xe0e0e0};

class ColourMap final : public QwtLinearColorMap {
public:
    ColourMap(const Stops& stops, bool log)
        : QwtLinearColorMap(QColor(stops.front()), QColor(stops.back()))
        , m_log(log)
    {
        for (std::size_t i = 1; i + 1 < stops.size(); ++i)
            addColorStop(static_cast<double>(i) / static_cast<double>(stops.size() - 1), QColor(stops[i]));
    }

    [[nodiscard]] QRgb rgb(const QwtInterval& limits, double value) const override
    {
        if (std::isnan(value))
            return 0;
        value = std::clamp(value, limits.minValue(), limits.maxValue());
        return m_log
                   ? QwtLinearColorMap::rgb({std::log(limits.minValue()), std::log(limits.maxValue())}, std::log(value))
                   : QwtLinearColorMap::rgb(limits, value);
    }

private:
    bool m_log;
};

class Cells final : public QwtRasterData {
public:
    Cells(const HeatMap& map, const std::vector<double>& values, Span limits)
        : m_map(map)
        , m_values(values)
        , m_limits(limits)
    {
    }

    [[nodiscard]] QwtInterval interval(Qt::Axis axis) const override
    {
        const std::vector<double>& edges = axis == Qt::XAxis ? m_map.xEdges : m_map.yEdges;
        return axis == Qt::ZAxis ? QwtInterval(m_limits.low, m_limits.high) : QwtInterval(edges.front(), edges.back());
    }

    [[nodiscard]] double value(double x, double y) const override { return valueAt(m_map, m_values, x, y); }

private:
    const HeatMap& m_map;
    const std::vector<double>& m_values;
    Span m_limits;
};

Span spanOf(const std::vector<double>& values, bool log)
{
    Span span;
    for (const double value : values)
        span.include(value, log);
    // A few bins that hold only rounding, such as that of the removed mean, should not take the colours.
    std::vector<double> positive;
    std::ranges::copy_if(values, std::back_inserter(positive), [log](double value) { return log && value > 0; });
    if (!positive.empty()) {
        const auto low = positive.begin() + std::ssize(positive) / 200;
        std::ranges::nth_element(positive, low);
        span.low = std::max(*low, span.high * 1e-8);
    }
    return span.padded({.log = log, .tight = true});
}

void attachCells(QwtPlot& plot, Cells* cells, ColourMap* colours)
{
    auto* item = new QwtPlotSpectrogram;
    item->setData(cells);
    item->setColorMap(colours);
    item->setItemAttribute(QwtPlotItem::Legend, false);
    item->attach(&plot);
}

} // namespace

double valueAt(const HeatMap& map, const std::vector<double>& values, double x, double y)
{
    const auto cell = [](const std::vector<double>& edges, double at) -> Index {
        return at >= edges.front() && at <= edges.back()
                   ? std::upper_bound(edges.begin(), edges.end() - 1, at) - edges.begin() - 1
                   : -1;
    };
    const Index column = cell(map.xEdges, x);
    const Index row = cell(map.yEdges, y);
    return column < 0 || row < 0 || values.empty() ? gap : values[row * (map.xEdges.size() - 1) + column];
}

void attachHeatMap(QwtPlot& plot, const HeatMap& map, bool withColourBar)
{
    if (!map.underlay.empty())
        attachCells(plot, new Cells(map, map.underlay, spanOf(map.underlay, false)), new ColourMap(grey, false));
    Span limits = map.limits ? Span{map.limits->first, map.limits->second}.padded({.tight = true})
                             : spanOf(map.values, map.scale.log);
    const bool isSigned = std::min(-limits.low, limits.high) > 0.02 * (limits.high - limits.low);
    if (isSigned)
        limits = {std::min(limits.low, -limits.high), std::max(-limits.low, limits.high)};
    const Stops& stops = isSigned ? diverging : map.hot ? hot : sequential;
    attachCells(plot, new Cells(map, map.values, limits), new ColourMap(stops, map.scale.log));
    if (!withColourBar)
        return;
    plot.setAxisVisible(QwtAxis::YRight);
    styleAxis(plot, QwtAxis::YRight, map.scale, limits);
    QwtScaleWidget* bar = plot.axisWidget(QwtAxis::YRight);
    bar->setColorBarEnabled(true);
    bar->setColorBarWidth(12);
    bar->setMargin(10);
    bar->setSpacing(2);
    bar->setLayoutFlag(QwtScaleWidget::TitleInverted, false);
    bar->setColorMap({limits.low, limits.high}, new ColourMap(stops, map.scale.log));
}

} // namespace halocline
