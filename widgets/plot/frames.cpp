#include "widgets/plot/frames.h"

#include "widgets/figure/map_cells.h"
#include "widgets/plot/panel_plot.h"

#include <numeric>

namespace halocline {
namespace {

constexpr double space = 14;
constexpr double leastFrame = 30;

QMarginsF marginsBetween(const QRectF& box, const QRectF& frame)
{
    return {frame.left() - box.left(), frame.top() - box.top(), box.right() - frame.right(),
            box.bottom() - frame.bottom()};
}

/// The columns or the rows of a grid.
struct Tracks {
    explicit Tracks(int count)
        : before(count)
        , after(count)
        , weights(count, 1)
    {
    }

    Values before, after; ///< The margins of each.
    Values weights; ///< Of their frames.

    [[nodiscard]] double roomForFrames(double length) const
    {
        const auto count = static_cast<double>(weights.size());
        const double margins = std::reduce(before.begin(), before.end()) + std::reduce(after.begin(), after.end());
        return std::max(length - margins - space * (count - 1), leastFrame * count);
    }

    [[nodiscard]] double frameOf(int track, double length) const
    {
        return roomForFrames(length) * weights[track] / std::reduce(weights.begin(), weights.end());
    }

    /// Where the box of a track starts.
    [[nodiscard]] double startOf(int track, double length) const
    {
        double start = 0;
        for (int earlier = 0; earlier < track; ++earlier)
            start += before[earlier] + frameOf(earlier, length) + after[earlier] + space;
        return start;
    }
};

class Arranger {
public:
    Arranger(const std::vector<Slot>& places, const QRectF& area)
        : m_places(places)
        , m_area(area)
        , m_columns(std::ranges::max(places | std::views::transform([](Slot s) { return s.column + s.span; })))
        , m_rows(places.back().row + 1)
    {
    }

    /// Labels wrap by the room that they get, so this goes round twice.
    std::vector<QRectF> run()
    {
        for (int round = 0; round < 2; ++round) {
            measureMargins();
            weighRows();
            weighColumns();
        }
        lowerToMaps();
        std::vector<QRectF> boxes;
        for (const Slot& place : m_places) {
            boxes.push_back(boxOf(place));
            if (place.plot)
                place.plot->frames().leastMargins = marginsOf(place);
        }
        return boxes;
    }

private:
    [[nodiscard]] static double aspectIn(const Slot& place) { return place.plot ? aspectOf(place.plot->panel()) : 0; }

    [[nodiscard]] QRectF boxOf(const Slot& place) const
    {
        const QPointF start(m_columns.startOf(place.column, m_area.width()),
                            m_rows.startOf(place.row, m_area.height()));
        const QPointF end(m_columns.startOf(place.column + place.span, m_area.width()) - space,
                          m_rows.startOf(place.row + 1, m_area.height()) - space);
        return QRectF(start, end).translated(m_area.topLeft());
    }

    [[nodiscard]] QMarginsF marginsOf(const Slot& place) const
    {
        return {m_columns.before[place.column], m_rows.before[place.row],
                m_columns.after[place.column + place.span - 1], m_rows.after[place.row]};
    }

    void measureMargins()
    {
        const auto raise = [](double& margin, double needed) { margin = std::max(margin, needed); };
        std::vector<std::pair<Slot, QMarginsF>> needs;
        for (const Slot& place : m_places)
            if (place.plot)
                needs.emplace_back(place, place.plot->frames().neededMargins(*place.plot, boxOf(place).size()));
        for (const auto& [place, needed] : needs) {
            raise(m_columns.before[place.column], needed.left());
            raise(m_columns.after[place.column + place.span - 1], needed.right());
            raise(m_rows.before[place.row], needed.top());
            raise(m_rows.after[place.row], needed.bottom());
        }
    }

    /// A row of maps asks for the height at which they fill their width.
    void weighRows()
    {
        const double even = m_rows.roomForFrames(m_area.height()) / static_cast<double>(m_rows.weights.size());
        std::ranges::fill(m_rows.weights, 0);
        for (const Slot& place : m_places) {
            const double filling = aspectIn(place) * boxOf(place).marginsRemoved(marginsOf(place)).width();
            const double wanted = filling > 0 ? std::clamp(filling, 0.5 * even, 1.8 * even) : even;
            m_rows.weights[place.row] = std::max(m_rows.weights[place.row], wanted);
        }
    }

    /// In a single row, a map beside curves takes the width at which it is as high as they are.
    void weighColumns()
    {
        const auto others = std::ranges::count(m_places, 0.0, aspectIn);
        if (m_rows.weights.size() > 1 || others == 0 || m_places.size() != m_columns.weights.size())
            return;
        const double room = m_columns.roomForFrames(m_area.width());
        double wanted = 0;
        for (const Slot& place : m_places)
            if (aspectIn(place) > 0)
                wanted += m_columns.weights[place.column] = m_rows.frameOf(0, m_area.height()) / aspectIn(place);
        const double narrowest = 0.6 * room / static_cast<double>(m_places.size());
        const double left = std::max((room - wanted) / static_cast<double>(others), narrowest);
        for (const Slot& place : m_places)
            m_columns.weights[place.column]
                = aspectIn(place) > 0
                      ? m_columns.weights[place.column] * (room - left * static_cast<double>(others)) / wanted
                      : left;
    }

    /// Where a map in a single row lacks the width to fill it, its neighbours become as low as it is.
    void lowerToMaps()
    {
        double highest = 0;
        for (const Slot& place : m_places)
            highest = std::max(highest, aspectIn(place) * boxOf(place).marginsRemoved(marginsOf(place)).width());
        const double spare = m_rows.frameOf(0, m_area.height()) - highest;
        if (m_rows.weights.size() > 1 || highest == 0 || spare <= 0)
            return;
        m_rows.before[0] += spare / 2;
        m_rows.after[0] += spare / 2;
    }

    const std::vector<Slot>& m_places;
    QRectF m_area;
    Tracks m_columns, m_rows;
};

} // namespace

FrameLayout::FrameLayout()
{
    setCanvasMargin(0);
    setAlignCanvasToScales(true);
    setSpacing(4);
}

QMarginsF FrameLayout::neededMargins(const QwtPlot& plot, QSizeF size)
{
    const QRectF box({}, size);
    QwtPlotLayout::activate(&plot, box);
    return marginsBetween(box, canvasRect());
}

void FrameLayout::activate(const QwtPlot* plot, const QRectF& box, Options options)
{
    QwtPlotLayout::activate(plot, box, options);
    QRectF frame = canvasRect() & box.marginsRemoved(leastMargins);
    if (frame.isEmpty())
        return;
    if (aspect > 0) {
        const QPointF centre = frame.center();
        frame.setSize(QSizeF(1, aspect).scaled(frame.size(), Qt::KeepAspectRatio));
        frame.moveCenter(centre);
    }
    // Qwt has no way to place the frame itself, so the box is moved until the frame is there.
    QRectF moved = box;
    for (int round = 0; round < 2 && canvasRect() != frame; ++round) {
        moved -= marginsBetween(canvasRect(), frame);
        QwtPlotLayout::activate(plot, moved, options);
    }
    // Qwt lifts a title over any tick label that stands above the frame, which would put a row's titles out of line.
    setTitleRect(titleRect().translated(0, canvasRect().top() - spacing() - titleRect().bottom()));
}

std::vector<Slot> slotsOf(const Figure& figure)
{
    const auto count = std::max<Index>(std::ssize(figure.panels), 1);
    const int most = figure.columns > 0 ? figure.columns : 4;
    const int columns = figure.fillsColumns ? most : static_cast<int>(ceilDiv(count, ceilDiv(count, most)));
    std::vector<Slot> places;
    Slot next;
    for (const FigurePanel& panel : figure.panels) {
        next.span = std::min(panel.span, columns);
        if (next.column + next.span > columns)
            next = {next.row + 1, 0, next.span};
        places.push_back(next);
        next.column += next.span;
    }
    return places;
}

double aspectOf(const FigurePanel& panel)
{
    if (panel.stretch == 0 || !panel.map)
        return 0;
    const Rectangle shown = panel.zoom.value_or(drawnBounds(*panel.map));
    const auto length = [&](const FigureAxis& axis, double own) {
        return axis.limits && !panel.zoom ? axis.limits->second - axis.limits->first : own;
    };
    return panel.stretch * length(panel.y, shown.top - shown.bottom) / length(panel.x, shown.right - shown.left);
}

std::vector<QRectF> arrange(const std::vector<Slot>& places, const QRectF& area)
{
    return places.empty() ? std::vector<QRectF>() : Arranger(places, area).run();
}

bool needsColourBar(const Figure& figure, std::size_t panel)
{
    const auto& own = figure.panels[panel].map;
    if (!own || !own->limits || !own->sharesColourBar || panel + 1 == figure.panels.size()
        || !figure.panels[panel + 1].map)
        return own.has_value();
    const auto traits = [](const HeatMap& map) {
        return std::tie(map.limits, map.colours, map.scale.limits, map.scale.name, map.scale.label, map.scale.log);
    };
    return traits(*own) != traits(*figure.panels[panel + 1].map);
}

} // namespace halocline
