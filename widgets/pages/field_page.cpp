#include "widgets/pages/field_page.h"

#include "widgets/figure/field_figure.h"
#include "widgets/figure/slicing.h"
#include "widgets/figure/span.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/plot/qt_text.h"

#include <QHBoxLayout>
#include <QSlider>

namespace halocline {

FieldPage::FieldPage()
    : AnalysisPage(Analysis::Field, "Field", "Click the name of a field or a formula to see it.")
    , m_section(toolButton("section", "Section", "Drag a line on the map to get a section along it"))
    , m_levelBox(new QWidget)
    , m_level(new QSlider(Qt::Horizontal))
{
    m_level->setObjectName("level");
    m_level->setToolTip("The level of the horizontal slice");
    m_level->setPageStep(1);
    (new QHBoxLayout(m_levelBox))->setContentsMargins(8, 0, 4, 0);
    m_levelBox->layout()->addWidget(new QLabel("Level"));
    m_levelBox->layout()->addWidget(m_level);
    m_section->setCheckable(true);
    figureControls()->addRow({}, m_levelBox);
    addTool(m_section);
    addScenePane();
    connect(view(), &FigureView::clicked, this, &FieldPage::moveTo);
    connect(view(), &FigureView::boxed, this, &FieldPage::select);
    connect(view(), &FigureView::lineDrawn, this, [this](const QPolygonF& corners) {
        Names texts;
        for (const QPointF corner : corners)
            texts.push_back(fmt::format("{:.7g},{:.7g}", corner.x(), corner.y()));
        emit pathDrawn(join(texts, ":"));
    });
    connect(m_section, &QToolButton::toggled, this, [this] {
        emit requestChanged();
        redraw();
    });
    connect(m_level, &QSlider::valueChanged, this, [this](int level) {
        if (view()->plots().empty())
            return;
        Shape cursor = fieldCursor(*result(), drawingOptions());
        cursor[0] = level;
        moveCursor(cursor);
    });
}

void FieldPage::reset()
{
    const QSignalBlocker quiet(m_section);
    m_section->setChecked(false);
    AnalysisPage::reset();
}

void FieldPage::fill(Request& request) const
{
    AnalysisPage::fill(request);
    if (m_section->isChecked())
        request.path = "";
}

void FieldPage::showPath(const std::string& path)
{
    const std::string line = m_section->isChecked() && Setting<PathCorners>(path).fault().empty() ? path : "";
    if ((m_section->isChecked() || !path.empty()) && line != setting(figureSettings(), "line"))
        changeSetting("line", line);
}

void FieldPage::prepare(Figure& figure)
{
    const std::array<int, 2> first = fieldPanelAxes(*result(), drawingOptions())[0];
    const bool isFromAbove = figure.panels[0].map && first[1] == 1;
    if (m_section->isChecked() && isFromAbove)
        figure.panels[0].drag = FigurePanel::Drag::Line;
    m_section->setEnabled(m_section->isChecked() || request().path.isGiven()
                          || (isFromAbove && !result()->variables[0].dims[2].isMesh));
    showLevel();
    AnalysisPage::prepare(figure);
}

void FieldPage::showLevel()
{
    const Range levels = result()->report.drawn[0].interior;
    const QSignalBlocker quiet(m_level);
    m_level->setRange(static_cast<int>(levels.begin), static_cast<int>(levels.end) - 1);
    m_level->setValue(static_cast<int>(fieldCursor(*result(), drawingOptions())[0]));
    m_levelBox->setVisible(levels.size() > 1);
}

/// A map on the globe needs the room, and a flat field has nothing more to show.
Names FieldPage::showScene(const Figure& figure)
{
    using enum FigureView::Companion;
    const std::optional<HeatMap>& map = figure.panels[0].map;
    const Variable& field = result()->variables[0];
    const bool isSolid = map && longAxes(field).size() == 3;
    largeSceneButton().setEnabled(isSolid);
    const FigureView::Companion usual = isSolid && !map->chart ? Beside : Hidden;
    view()->setCompanion(scenePane(), isSolid && largeSceneButton().isChecked() ? Alone : usual);
    if (!view()->showsCompanion())
        return {};
    // The sections span the whole field, as the scene does.
    return scenePane()->setSolid({field, result()->report.drawn, fieldCursor(*result(), drawingOptions()),
                                  colourScaleOf(*figure.panels[1].map), false,
                                  hasHeights() ? result()->report.scenery->heights : std::nullopt});
}

bool FieldPage::hasHeights() const
{
    return result() && result()->report.scenery && result()->report.scenery->heights;
}

Index FieldPage::levelAtHeight(const Shape& cursor, double height) const
{
    const Values heights = lineOf(*result()->report.scenery->heights, cursor, 0);
    return std::ranges::min(indicesIn(result()->report.drawn[0].interior), {},
                            [&](Index level) { return std::abs(heights[level] - height); });
}

void FieldPage::moveTo(int panel, QPointF point)
{
    Shape cursor = fieldCursor(*result(), drawingOptions());
    const std::array<int, 2> axes = fieldPanelAxes(*result(), drawingOptions()).at(panel);
    for (const auto& [axis, coordinate] : {std::pair{axes[0], point.x()}, {axes[1], point.y()}})
        if (axis >= 0)
            cursor[axis] = cellAt(result()->report.drawn[axis].edges, coordinate);
    if (axes[0] < 0 && hasHeights())
        cursor[0] = levelAtHeight(cursor, point.y());
    moveCursor(cursor);
}

void FieldPage::moveToLevel(double z)
{
    if (hasHeights() && !view()->plots().empty())
        z = result()->variables[0].dims[0].node(levelAtHeight(fieldCursor(*result(), drawingOptions()), z));
    // Of two coordinates for one axis the first counts, so the old one has to go.
    Names places = split(setting(figureSettings(), "at"), " ");
    std::erase_if(places, [](const std::string& place) { return place.empty() || place.starts_with("z="); });
    places.push_back(fmt::format("z={:.5g}", z));
    changeSetting("at", join(places, " "));
}

void FieldPage::select(int panel, QRectF box)
{
    const std::array<int, 2> axes = fieldPanelAxes(*result(), drawingOptions()).at(panel);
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
