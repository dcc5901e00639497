#include "compute/core/error.h"
#include "widgets/figure/builders.h"
#include "widgets/figure/colour_scale.h"
#include "widgets/figure/map_axes.h"
#include "widgets/figure/map_layers.h"
#include "widgets/figure/model_figures.h"
#include "widgets/figure/slicing.h"

#include <algorithm>

namespace halocline {
namespace {

constexpr Index usualSlices = 8;

Statistic shownStatistic(const Result& result, const FigureOptions& options)
{
    for (const Statistic statistic : mapStatistics)
        if (nameOf(statistic) == *options.show)
            return statistic;
    return options.stipple && result.find(Statistic::Effect) ? Statistic::Effect : mainStatistic(result);
}

/// With its degrees of freedom, if all voxels share them.
std::string nameOfMap(const Result& result, Statistic shown)
{
    const Extremes df1 = extremesOf(*result.at(Statistic::Df1).source);
    const Extremes df2 = extremesOf(*result.at(Statistic::Df2).source);
    const bool areShared = df1.low == df1.high && df2.low == df2.high;
    switch (shown) {
    case Statistic::F: return areShared ? fmt::format("F({:g}, {:g})", df1.low, df2.low) : "F";
    case Statistic::T: return areShared ? fmt::format("t({:g})", df2.low) : "t";
    case Statistic::Score: return "normal score";
    case Statistic::StandardError: return "standard error";
    case Statistic::Eta2: return "partial η²";
    case Statistic::LogP: return "−log₁₀ p";
    case Statistic::Tfce: return "TFCE";
    case Statistic::Cluster: return "voxels in the cluster";
    default: return nameOf(shown);
    }
}

/// Of every so many of its values, so that a few bright voxels do not darken the rest.
std::pair<double, double> limitsOfSample(const ArraySource& image)
{
    const Index step = (product(image.shape()) / 20000) | 1;
    RunReader reader(image);
    Values some;
    for (const Box& run : runsOf(image.shape(), usualRun)) {
        const std::span values = reader.read(run);
        for (Index i = 0; i < std::ssize(values); i += step)
            some.push_back(values[i]);
    }
    return robustLimits(std::move(some), false);
}

/// Makes the panels of a map, all on one colour scale.
class SlicePainter {
public:
    SlicePainter(const Result& result, const FigureOptions& options)
        : m_result(result)
        , m_shown(shownStatistic(result, options))
        , m_passing(thresholdedMap(result, options))
        , m_all(onDisplayAxes(mapNamed(result, m_shown)))
        , m_underlay(onDisplayAxes(result.at(result.find(Statistic::Underlay) ? Statistic::Underlay : Statistic::Mean)))
        , m_stipples(options.stipple && options.threshold->has_value())
        , m_anyPasses(extremesOf(*m_passing.source).count > 0)
        , m_scale{nameOfMap(result, m_shown), m_all.units}
    {
        if (const Scenery* scenery = result.report.scenery.get(); scenery && !scenery->charts.empty())
            m_chart = chartFor(scenery, scenery->charts.begin()->first, options);
        const bool isSigned = hasSign(m_shown) && result.find(Statistic::T);
        const Extremes found
            = extremesOf(*(m_anyPasses && !m_stipples ? m_passing : m_all).source, Infinities::LeaveOut);
        const double largest = std::max(-found.low, found.high);
        if (found.count > 0)
            m_limits = isSigned ? std::pair(-largest, largest) : std::pair(found.low, found.high);
        // Over an anatomy, the strongest voxels should be the brightest.
        m_colours = isSigned ? (*options.threshold && !m_stipples ? "cold-hot" : "blue-red") : "inferno";
        if (*options.threshold)
            m_note = fmt::format("{} {}", m_stipples ? "dots where" : "where", options.threshold.text());
    }

    [[nodiscard]] const std::vector<Dimension>& axes() const { return m_all.dims; }
    [[nodiscard]] std::string title() const { return m_anyPasses ? "" : "no voxel passes"; }

    [[nodiscard]] FigurePanel panel(const Shape& through, SliceView view) const
    {
        const auto [x, y] = view;
        FigurePanel panel{.title = placeOf(through, view),
                          .x = figureAxis(axes()[x]),
                          .y = figureAxis(axes()[y]),
                          .map = mapOf(m_stipples ? m_all : m_passing, through, x, y)};
        HeatMap& map = *panel.map;
        map.underlay = mapOf(m_underlay, through, x, y).values;
        map.underlayLimits = m_underlayLimits;
        if (m_stipples)
            map.stipple = mapOf(m_passing, through, x, y).values;
        map.scale = m_scale;
        map.scaleNote = m_note;
        map.limits = m_limits;
        map.colours = m_colours;
        if (m_chart && axes()[x].role == Role::X && axes()[y].role == Role::Y)
            putOnChart(panel, m_chart, m_all, {through, x, y});
        panel.equalScales = panel.isPicture = m_result.geometry.has_value();
        if (m_result.geometry && m_result.geometry->isOriented() && axes()[x].role <= Role::Y)
            std::tie(panel.leftMark, panel.rightMark)
                = axes()[x].role == Role::X ? std::pair("L", "R") : std::pair("P", "A");
        return panel;
    }

    /// Up to a few, spread over those that have a voxel that passes.
    [[nodiscard]] Shape slicesThroughMap(const Shape& through, std::size_t axis, SliceView view) const
    {
        Shape candidates = indicesIn({0, axes()[axis].size});
        std::erase_if(candidates, [&, place = through](Index index) mutable {
            place[axis] = index;
            const Values values = mapOf(m_anyPasses ? m_passing : m_all, place, view[0], view[1]).values;
            return std::ranges::all_of(values, [](double value) { return std::isnan(value); });
        });
        std::ranges::sort(candidates, {}, [&](Index index) { return axes()[axis].node(index); });
        const Index count = std::min(std::ssize(candidates), usualSlices);
        Shape chosen;
        for (Index slice = 0; slice < count; ++slice)
            chosen.push_back(candidates[(2 * slice + 1) * std::ssize(candidates) / (2 * count)]);
        return chosen.empty() ? Shape{through[axis]} : chosen;
    }

private:
    [[nodiscard]] Variable onDisplayAxes(Variable map) const
    {
        map.dims = m_passing.dims;
        return map;
    }

    [[nodiscard]] std::string placeOf(const Shape& through, SliceView view) const
    {
        Names place;
        for (const std::size_t other : longAxes(m_all)) {
            const Dimension& axis = axes()[other];
            const bool isRough = axis.isSpatial() && isOblique(m_result);
            const double node = axis.node(through[other]);
            if (other != view[0] && other != view[1])
                place.push_back(fmt::format("{} {} {}", lowerCase(figureAxis(axis).name), isRough ? "≈" : "=",
                                            typesetCoordinate(axis, isRough ? std::round(10 * node) / 10 : node)));
        }
        return join(place);
    }

    const Result& m_result;
    Statistic m_shown;
    Variable m_passing, m_all, m_underlay;
    bool m_stipples, m_anyPasses;
    FigureAxis m_scale;
    std::pair<double, double> m_limits{0, 1};
    std::pair<double, double> m_underlayLimits = limitsOfSample(*m_underlay.source);
    std::string m_colours, m_note;
    std::shared_ptr<const Chart> m_chart;
};

Figure throughCursor(const SlicePainter& painter, const Shape& cursor)
{
    Figure figure{.title = painter.title()};
    for (const SliceView view : viewsOf(painter.axes())) {
        const auto at = [&](std::size_t axis) { return painter.axes()[axis].node(cursor[axis]); };
        figure.panels.emplace_back(painter.panel(cursor, view)).cursor = {at(view[0]), at(view[1])};
    }
    return figure;
}

Figure montageOf(const SlicePainter& painter, Shape through, const Slices& slices)
{
    const std::vector<Dimension>& axes = painter.axes();
    const auto isNamed = [&](const Dimension& dim) {
        return dim.size > 1 && (dim.caption.empty() ? dim.answersTo(slices.axis) : dim.key() == slices.axis);
    };
    const auto axis = static_cast<std::size_t>(std::ranges::find_if(axes, isNamed) - axes.begin());
    std::vector<SliceView> views = viewsOf(axes);
    std::erase_if(views, [&](SliceView view) { return view[0] == axis || view[1] == axis; });
    if (axis == axes.size() || views.empty())
        throw UsageError("--slices {} needs a map with that axis and two others.", slices.axis);
    Figure figure{.title = painter.title()};
    Shape indices = slices.places.empty() ? painter.slicesThroughMap(through, axis, views.back()) : Shape();
    const auto [low, high] = std::ranges::minmax(axes[axis].allNodes());
    for (const double place : slices.places) {
        indices.push_back(nearestNode(axes[axis], place));
        const double step = (high - low) / static_cast<double>(axes[axis].size - 1);
        if (place < low - step || place > high + step)
            addOnce(figure.warnings,
                    fmt::format("--slices goes outside {}, which runs from {:g} to {:g}; the nearest end is drawn.",
                                slices.axis, low, high));
    }
    for (const Index index : indices) {
        through[axis] = index;
        FigurePanel& panel = figure.panels.emplace_back(painter.panel(through, views.back()));
        if (figure.panels.size() > 1)
            panel.leftMark = panel.rightMark = "";
    }
    return figure;
}

Figure mapFigure(const Result& result, const FigureOptions& options)
{
    if (sliceAxes(result.variables[0].dims).size() < 2) {
        Variable line = thresholdedMap(result, options);
        line.statistic = Statistic::Value;
        const Scenery* scenery = result.report.scenery.get();
        line.quantity = scenery && !scenery->charts.empty() ? scenery->charts.begin()->first : "";
        return profileFigure({.variables = {line}}, options, scenery);
    }
    const SlicePainter painter(result, options);
    const Shape cursor = cursorOf(result, options);
    return *options.slices ? montageOf(painter, cursor, **options.slices) : throughCursor(painter, cursor);
}

} // namespace

Variable thresholdedMap(const Result& result, const FigureOptions& options)
{
    const Statistic shown = shownStatistic(result, options);
    Variable map = *options.threshold ? (*options.threshold)->passing(result, shown) : mapNamed(result, shown);
    map.dims = displayAxes(result);
    return map;
}

Figure fmapFigure(const Result& result, const FigureOptions& options)
{
    if (*options.show == "design") {
        if (!result.report.model)
            throw UsageError("--show design takes one grouping. Name one with --column.");
        return designFigure(*result.report.model);
    }
    Figure figure = mapFigure(result, options);
    if (const std::optional<Threshold>& threshold = *options.threshold)
        figure.notes = {threshold->summary(result)};
    return figure;
}

} // namespace halocline
