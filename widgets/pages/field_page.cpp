#include "widgets/pages/field_page.h"

#include "widgets/figure/field_figure.h"
#include "widgets/figure/span.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/plot/qt_text.h"

#include <QToolButton>

namespace halocline {

FieldPage::FieldPage()
    : AnalysisPage(Analysis::Field, "Field", "Click the name of a field or a formula to see it.")
    , m_large(toolButton("large3d", "Large 3D", "Give the 3D view the whole tab"))
{
    figureControls()->setHint("at", "the middle; click a slice");
    figureControls()->addRow({}, m_large);
    m_large->setCheckable(true);
    addScenePane();
    connect(m_large, &QToolButton::toggled, this, &AnalysisPage::redraw);
    connect(view(), &FigureView::clicked, this, &FieldPage::moveTo);
    connect(view(), &FigureView::boxed, this, &FieldPage::select);
}

Names FieldPage::showScene(const Figure& figure)
{
    using enum FigureView::Companion;
    const std::optional<HeatMap>& map = figure.panels[0].map;
    view()->setCompanion(scenePane(), !map ? Hidden : m_large->isChecked() ? Alone : Beside);
    if (!map)
        return {};
    return scenePane()->setSolid({result()->variables[0], result()->report.drawn,
                                  fieldCursor(*result(), drawingOptions()), colourScaleOf(*map)});
}

void FieldPage::moveTo(int panel, QPointF point)
{
    Shape cursor = fieldCursor(*result(), drawingOptions());
    const std::array<int, 2> axes = fieldPanelAxes(*result()).at(panel);
    for (const auto& [axis, coordinate] : {std::pair{axes[0], point.x()}, {axes[1], point.y()}})
        if (axis >= 0)
            cursor[axis] = cellAt(result()->report.drawn[axis].edges, coordinate);
    moveCursor(cursor);
}

void FieldPage::moveToLevel(double z)
{
    // Of two coordinates for one axis the first counts, so the old one has to go.
    FigureSettings settings = figureSettings();
    Names places = split(setting(settings, "at"), " ");
    std::erase_if(places, [](const std::string& place) { return place.empty() || place.starts_with("z="); });
    places.push_back(fmt::format("z={:.5g}", z));
    settings["at"] = join(places, " ");
    setFigureSettings(settings);
    redraw();
}

void FieldPage::select(int panel, QRectF box)
{
    const std::array<int, 2> axes = fieldPanelAxes(*result()).at(panel);
    for (const auto& [axis, from, to] :
         {std::tuple{axes[0], box.left(), box.right()}, {axes[1], box.top(), box.bottom()}}) {
        const DrawnAxis& drawn = result()->report.drawn[axis];
        const auto inside = [&](double coordinate) {
            return drawn
                .cells[std::clamp(cellAt(drawn.edges, coordinate), drawn.interior.begin, drawn.interior.end - 1)];
        };
        const Range part = hull(inside(from), inside(to));
        const bool whole = part == hull(inside(-HUGE_VAL), inside(HUGE_VAL));
        emit selected(result()->variables[0].dims[axis].name, whole ? "" : fmt::format("{}:{}", part.begin, part.end));
    }
}

} // namespace halocline
