#include "widgets/pages/analysis_page.h"

#include "widgets/figure/exhibit_figure.h"
#include "widgets/figure/overlay.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"

namespace halocline {
namespace {

std::vector<Option> figureOptionsOf(Analysis analysis, bool above)
{
    std::vector<Option> options;
    for (const Option& option : figureOptions())
        if (option.serves(analysis) && ((option.aboveFigure & only(analysis)) != 0) == above)
            options.push_back(option);
    // A tab that does not have it above its figure has only one view.
    if (const auto view = std::ranges::find(options, "view", &Option::name); view != options.end() && !above)
        view->place = Option::Place::Nowhere;
    return options;
}

} // namespace

AnalysisPage::AnalysisPage(Analysis analysis, const QString& title, const QString& hint)
    : FigureTab(title, hint, figureOptionsOf(analysis, true), figureOptionsOf(analysis, false))
    , m_analysis(analysis)
    , m_options(new OptionForm)
    , m_stale(plainLabel("stale"))
{
    m_stale->setText(QString("The settings have changed. Click %1 to update the figure.").arg(title));
    m_stale->setStyleSheet("background: #dcebf7; color: #123c5e; padding: 3px 6px");
    m_stale->hide();
    addAboveFigure(m_stale);
    m_options->addRequestOptions({Option::Place::Page}, only(analysis));
    connect(view(), &FigureView::clicked, this, &AnalysisPage::pickLevel);
}

void AnalysisPage::offerPins()
{
    QToolButton* pin
        = toolButton("pin", "Pin", "Keep these curves, to compare them with another time, setting or file");
    m_unpin = toolButton("unpin", "Unpin", "Remove the pinned curves");
    m_unpin->hide();
    addTool(pin);
    addTool(m_unpin);
    const auto change = [this](std::vector<Exhibit> pins) {
        setPins(std::move(pins));
        redraw();
        emit edited();
    };
    connect(m_unpin, &QToolButton::clicked, this, [change] { change({}); });
    connect(pin, &QToolButton::clicked, this, [this, change] {
        std::vector<Exhibit> pins = m_pins;
        if (!view()->plots().empty())
            pins.push_back({m_request, figureSettings(), m_result});
        change(std::move(pins));
    });
}

void AnalysisPage::setPins(std::vector<Exhibit> pins)
{
    m_pins = std::move(pins);
    if (m_unpin)
        m_unpin->setHidden(m_pins.empty());
}

void AnalysisPage::addScenePane()
{
    m_scene = new ScenePane;
    m_largeScene = toolButton("large3d", "3D", "Give the 3D view the whole tab");
    m_largeScene->setCheckable(true);
    addTool(m_largeScene);
    view()->setCompanion(m_scene, FigureView::Companion::Hidden);
    m_options->addRow(m_scene->controls());
    m_scene->controls()->hide();
    const auto takeEdit = [this] {
        redraw();
        emit edited();
    };
    connect(m_scene->controls(), &OptionForm::changed, this, takeEdit);
    connect(m_largeScene, &QToolButton::toggled, this, takeEdit);
}

FigureSettings AnalysisPage::sceneSettings() const
{
    FigureSettings settings = m_scene ? m_scene->settings() : FigureSettings();
    if (m_scene && m_largeScene->isChecked())
        settings["large"] = "on";
    return settings;
}

void AnalysisPage::setSceneSettings(const FigureSettings& settings)
{
    if (!m_scene)
        return;
    const QSignalBlocker quiet(m_largeScene);
    m_scene->setSettings(settings);
    m_largeScene->setChecked(settings.contains("large"));
}

AnalysisPage::State AnalysisPage::state() const
{
    // Turning the scene is no step to undo.
    FigureSettings scene = sceneSettings();
    scene.erase("camera");
    return {m_options->settings(), scene, look(), m_pins};
}

void AnalysisPage::restore(const State& state)
{
    m_options->setSettings(state.options);
    setSceneSettings(state.scene);
    restoreLook(state.look);
    setPins(state.pins);
}

FigureOptions AnalysisPage::drawingOptions() const
{
    return parseFigureOptions(figureSettings(), m_analysis);
}

void AnalysisPage::reset()
{
    restore({.pins = m_pins});
    setResult({}, nullptr);
}

void AnalysisPage::setResult(const Request& request, std::shared_ptr<const Result> result)
{
    m_request = request;
    m_result = std::move(result);
    setStale(false);
    redraw();
}

void AnalysisPage::setStale(bool stale)
{
    m_stale->setVisible(stale);
}

void AnalysisPage::moveCursor(const Shape& cursor)
{
    Names places;
    for (std::size_t axis = cursor.size(); axis-- > 0;)
        if (const Dimension& along = m_result->variables[0].dims[axis]; along.size > 1)
            places.push_back(fmt::format("{}={:.9g}", along.name, along.node(cursor[axis])));
    changeSetting("at", join(places, " "));
}

void AnalysisPage::pickLevel(int panel, QPointF point)
{
    if (m_analysis == Analysis::Profile && view()->plots().at(panel)->panel().valuesRunAcross())
        emit levelPicked(point.y());
}

Figure AnalysisPage::unstyledFigure() const
{
    return m_result ? unstyledFigureOf(exhibit()) : Figure();
}

void AnalysisPage::prepare(Figure& figure)
{
    if (m_holding)
        halocline::holdScales(figure, view()->figure());
    std::ranges::copy(showScene(figure), std::back_inserter(figure.notes));
    if (m_scene)
        m_scene->controls()->setVisible(view()->showsCompanion());
}

void AnalysisPage::showFault(const QString& fault)
{
    if (m_scene)
        m_scene->showReason(fault);
}

} // namespace halocline
