#include "widgets/figure/field_figure.h"

#include "widgets/figure/colour_scale.h"
#include "widgets/figure/map_layers.h"
#include "widgets/figure/slicing.h"
#include "widgets/figure/terrain.h"

#include <algorithm>
#include <numeric>

namespace halocline {
namespace {

enum Axis { Z, Y, X };

Box interiorOf(const Result& result)
{
    Box box;
    for (const DrawnAxis& axis : result.report.drawn)
        box.push_back(axis.interior);
    return box;
}

/// An even sample of a box of the field.
Values sampleOf(const Variable& field, const Box& box, Index most)
{
    const Shape strides = denseStrides(field.shape());
    const Shape inner = shapeOf(box);
    // A step with no factor in common with the plane visits every row and column alike.
    Index step = ceilDiv(product(inner), most);
    while (std::gcd(step, inner[Y] * inner[X]) > 1)
        ++step;
    RunReader reader(*field.source);
    const std::span values = reader.readAll();
    Values sample;
    for (Index point = 0; point < product(inner); point += step) {
        Index offset = 0;
        for (Index rest = point; const Axis axis : {X, Y, Z})
            offset += (box[axis].begin + std::exchange(rest, rest / inner[axis]) % inner[axis]) * strides[axis];
        sample.push_back(values[offset]);
    }
    return sample;
}

/// Of the interior, so that rubbish in a halo does not decide the colours.
std::pair<double, double> automaticLimits(const Result& result, std::optional<Index> level, bool log)
{
    Box box = interiorOf(result);
    if (level)
        box[Z] = {*level, *level + 1};
    return robustLimits(sampleOf(result.variables[0], box, 20000), log);
}

const Variable* heightsOf(const Result& result)
{
    return result.report.scenery && result.report.scenery->heights ? &*result.report.scenery->heights : nullptr;
}

/// The middle one, unless land takes much more of it than of one at an end. On a chart, that at the surface.
Index usualLevel(const Result& result)
{
    Box box = interiorOf(result);
    const auto [first, end] = box[Z];
    const auto sampleAt = [&](const Variable& field, Index level) {
        box[Z] = {level, level + 1};
        Values sample = sampleOf(field, box, 500);
        std::erase_if(sample, [](double value) { return std::isnan(value); });
        return sample;
    };
    if (const Variable* heights = heightsOf(result)) {
        const auto distanceFromZero = [&](Index level) {
            const Values sample = sampleAt(*heights, level);
            return std::abs(std::reduce(sample.begin(), sample.end())) / static_cast<double>(sample.size());
        };
        return std::ranges::min({first, end - 1}, {}, distanceFromZero);
    }
    const Index middle = (first + end) / 2;
    const auto countAt = [&](Index level) { return sampleAt(result.variables[0], level).size(); };
    const Index fullest = std::ranges::max({middle, first, end - 1}, {}, countAt);
    const bool isCharted = result.report.scenery && !result.report.scenery->charts.empty();
    return isCharted || 2 * countAt(middle) < countAt(fullest) ? fullest : middle;
}

class FieldPainter {
public:
    FieldPainter(const Result& result, const FigureOptions& options)
        : m_result(result)
        , m_options(options)
        , m_field(result.variables[0])
        , m_cursor(fieldCursor(result, options))
        , m_chart(chartFor(result.report.scenery.get(), m_field.quantity, options))
        , m_limits(automaticLimits(result, {}, options.log))
    {
    }

    Figure paint() &&
    {
        for (const auto [x, y] : fieldPanelAxes(m_result, m_options)) {
            FigurePanel panel = x < 0 || y < 0 ? columnPanel(std::max(x, y)) : slicePanel(x, y);
            m_figure.panels.push_back(std::move(panel));
        }
        // A map is the main thing, and takes the first row.
        if (m_chart && m_figure.panels.size() > 2) {
            m_figure.panels[0].span = m_figure.columns = static_cast<int>(m_figure.panels.size()) - 1;
            m_figure.fillsColumns = true;
        }
        return std::move(m_figure);
    }

private:
    [[nodiscard]] std::string placeAlong(int axis) const
    {
        const Dimension& along = m_field.dims[axis];
        const bool isNamed = along.hasCoordinates() || !along.caption.empty();
        const bool hasOwnName = isNamed && (along.role == Role::Z || along.metric != Metric::Linear);
        const std::string name = hasOwnName ? lowerCase(figureAxis(along).name) : along.name;
        return along.size == 1 ? "" : placeOn(along, m_cursor[axis], name).typeset;
    }

    /// One level of a field that changes mostly with height would be a single colour on the scale of the whole.
    [[nodiscard]] std::pair<double, double> limitsOfLevel() const
    {
        const bool log = m_options.log;
        const auto own = automaticLimits(m_result, m_cursor[Z], log);
        const auto width = [&](std::pair<double, double> ends) {
            return log ? std::log(ends.second / ends.first) : ends.second - ends.first;
        };
        const bool isNarrow = width(own) < width(m_limits) / 3;
        const LimitsFrom from = *m_options.limitsFrom;
        return from == LimitsFrom::Slice || (from == LimitsFrom::Auto && (m_chart || isNarrow)) ? own : m_limits;
    }

    void outlineParts(FigurePanel& panel, const DrawnAxis& across, const DrawnAxis& up) const
    {
        panel.map->xEdges = across.edges;
        panel.map->yEdges = up.edges;
        const auto rectangleOf = [&](Range DrawnAxis::* part) {
            return Rectangle{across.edges[(across.*part).begin], across.edges[(across.*part).end],
                             up.edges[(up.*part).begin], up.edges[(up.*part).end]};
        };
        panel.interior = rectangleOf(&DrawnAxis::interior);
        if (across.selected != across.interior || up.selected != up.interior)
            panel.selection = rectangleOf(&DrawnAxis::selected);
    }

    FigurePanel slicePanel(int x, int y)
    {
        const std::vector<DrawnAxis>& drawn = m_result.report.drawn;
        const Plane plane{m_cursor, static_cast<std::size_t>(x), static_cast<std::size_t>(y)};
        FigurePanel panel{.title = placeAlong(3 - x - y),
                          .x = figureAxis(m_field.dims[x]),
                          .y = figureAxis(m_field.dims[y]),
                          .map = mapOf(m_field, m_cursor, x, y),
                          .cursor = {{m_field.dims[x].node(m_cursor[x]), m_field.dims[y].node(m_cursor[y])}},
                          .drag = m_field.dims[x].isMesh ? FigurePanel::Drag::Nothing : FigurePanel::Drag::Box};
        outlineParts(panel, drawn[x], drawn[y]);
        HeatMap& map = *panel.map;
        map.limits = y == Y ? limitsOfLevel() : m_limits;
        map.scale.log = m_options.log;
        map.gapsAreLand = true;
        const Box inner{drawn[y].interior, drawn[x].interior};
        if (y == Y && m_chart)
            putOnChart(panel, m_chart, m_field, plane, inner);
        else if (y == Z && heightsOf(m_result))
            followTerrain(panel, *heightsOf(m_result), plane, inner);
        else if (y == Y && m_field.dims[Z].size == 1 && hasOneScale(m_field.dims[X], m_field.dims[Y]))
            panel.stretch = 1;
        const Plane layered{m_cursor, plane.x, m_field.dims[x].isMesh && y == Y ? plane.x : plane.y};
        addLayers(panel, m_result.report.scenery.get(), m_field, layered, m_figure.panels.empty(), m_figure);
        if (y == Y)
            panel.route = routeOn(map, *m_options.line);
        return panel;
    }

    /// Without the halo. It runs upward if it is a column.
    [[nodiscard]] FigurePanel columnPanel(int along) const
    {
        const DrawnAxis& drawn = m_result.report.drawn[along];
        const auto inner = [&](const Values& all) {
            return Values(all.begin() + drawn.interior.begin, all.begin() + drawn.interior.end);
        };
        FigurePanel panel{.title = along == Z ? "Column" : "",
                          .x = figureAxis(m_field.dims[along]),
                          .y = {typeset(m_field.name), m_field.units},
                          .curves = {{.x = inner(m_field.dims[along].nodes),
                                      .y = inner(lineOf(m_field, m_cursor, along)),
                                      .vertical = along == Z,
                                      .quantity = typeset(m_field.name)}}};
        panel.x.covers = {drawn.edges.front(), drawn.edges.back()};
        if (along != Z)
            return panel;
        if (const Variable* heights = heightsOf(m_result)) {
            panel.x = {.name = "Height", .units = "m", .tight = true};
            panel.curves[0].x = inner(lineOf(*heights, m_cursor, Z));
        }
        std::swap(panel.x, panel.y);
        std::swap(panel.curves[0].x, panel.curves[0].y);
        return panel;
    }

    const Result& m_result;
    const FigureOptions& m_options;
    const Variable& m_field;
    Shape m_cursor;
    std::shared_ptr<const Chart> m_chart;
    std::pair<double, double> m_limits;
    Figure m_figure{.columns = 2};
};

/// The middle of the plane, or if that is land, the nearest cell along its row or column that is not.
void leaveLand(const Result& result, Shape& cursor)
{
    const Variable& field = result.variables[0];
    for (const Axis axis : {X, Y}) {
        const Values line = lineOf(field, cursor, axis);
        Shape water = indicesIn(result.report.drawn[axis].interior);
        std::erase_if(water, [&](Index i) { return std::isnan(line[i]); });
        if (!water.empty())
            cursor[axis] = std::ranges::min(water, {}, [&](Index i) { return std::abs(i - cursor[axis]); });
    }
}

} // namespace

Shape fieldCursor(const Result& result, const FigureOptions& options)
{
    const std::vector<Dimension>& dims = result.variables[0].dims;
    const Slicer slicer(options);
    Shape cursor;
    for (const Range inner : interiorOf(result))
        cursor.push_back((inner.begin + inner.end) / 2);
    cursor[Z] = slicer.chosen(dims[Z]).value_or(usualLevel(result));
    leaveLand(result, cursor);
    for (const Axis axis : {Y, X})
        cursor[axis] = slicer.chosen(dims[axis]).value_or(cursor[axis]);
    return cursor;
}

std::vector<std::array<int, 2>> fieldPanelAxes(const Result& result, const FigureOptions& options)
{
    const Variable& field = result.variables[0];
    const auto isLong = [&](int axis) { return axis < 0 || field.dims[axis].size > 1; };
    std::vector<std::array<int, 2>> panels{{X, Y}, {X, Z}, {Y, Z}, {-1, Z}};
    std::erase_if(panels, [&](const auto& axes) { return !isLong(axes[0]) || !isLong(axes[1]); });
    // The order of a mesh's cells means nothing, so it has no sections.
    if (field.dims[X].isMesh && chartFor(result.report.scenery.get(), field.quantity, options)) {
        std::erase(panels, std::array<int, 2>{X, Z});
        panels.insert(panels.begin(), {X, Y});
    }
    if (panels.empty())
        panels.push_back({isLong(X) ? X : Y, -1});
    return panels;
}

Figure fieldFigure(const Result& result, const FigureOptions& options)
{
    return FieldPainter(result, options).paint();
}

} // namespace halocline
