#include "widgets/pages/analysis_page.h"

#include "compute/core/error.h"
#include "widgets/figure/colour_scale.h"
#include "widgets/figure/overlay.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/scene_pane.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QToolButton>
#include <QVBoxLayout>
#include <filesystem>

namespace halocline {

AnalysisPage::AnalysisPage(Analysis analysis, const QString& title, const QString& hint)
    : m_analysis(analysis)
    , m_title(title)
    , m_options(new OptionForm)
    , m_controls(new OptionForm(Qt::Horizontal))
    , m_style(new OptionForm)
    , m_toolbar(new QHBoxLayout)
    , m_view(new FigureView(hint))
    , m_notes(plainLabel("notes"))
    , m_stale(plainLabel("stale"))
{
    m_stale->setText(QString("The settings have changed. Click %1 to update the figure.").arg(title));
    m_stale->setStyleSheet("background: #fff3cd; color: #5c4400; padding: 3px 6px");
    m_stale->hide();
    m_options->addRequestOptions(Option::Place::Page, only(analysis));
    for (const Option& option : figureOptions())
        if (option.serves(analysis))
            ((option.aboveFigure & only(analysis)) != 0 ? m_controls : m_style)->addOption(option);
    m_toolbar->addWidget(m_controls);
    makeStyleDialog();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 4);
    layout->setSpacing(4);
    layout->addLayout(m_toolbar);
    layout->addWidget(m_stale);
    layout->addWidget(m_view, 1);
    layout->addWidget(m_notes);
    connect(m_controls, &OptionForm::changed, this, &AnalysisPage::redraw);
    connect(m_style, &OptionForm::changed, this, &AnalysisPage::redraw);
    connect(m_view, &FigureView::clicked, this, &AnalysisPage::pickLevel);
}

void AnalysisPage::makeStyleDialog()
{
    auto* dialog = new QDialog(this);
    dialog->setWindowTitle(m_title + " figure");
    dialog->setMinimumWidth(420);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->button(QDialogButtonBox::Close)->setAutoDefault(false);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::hide);
    (new QVBoxLayout(dialog))->addWidget(m_style);
    dialog->layout()->addWidget(buttons);
    QToolButton* open = toolButton("figure", "Figure…", "Title, labels, limits, colours and the exported size");
    connect(open, &QToolButton::clicked, dialog, &QDialog::show);
    m_toolbar->addWidget(open);
}

void AnalysisPage::offerPins()
{
    QToolButton* pin
        = toolButton("pin", "Pin", "Keep these curves, to compare them with another time, setting or file");
    QToolButton* unpin = toolButton("unpin", "Unpin", "Remove the pinned curves");
    unpin->hide();
    m_toolbar->addWidget(pin);
    m_toolbar->addWidget(unpin);
    connect(pin, &QToolButton::clicked, this, [this, unpin] {
        if (m_view->plots().empty())
            return;
        Figure& pinned = m_pins.emplace_back(figureOf(*m_result, drawingOptions()), m_result->name).first;
        pinned.title = join(m_result->report.selections);
        unpin->show();
        redraw();
    });
    connect(unpin, &QToolButton::clicked, this, [this, unpin] {
        m_pins.clear();
        unpin->hide();
        redraw();
    });
}

void AnalysisPage::addBelowFigure(QWidget* widget)
{
    auto* column = static_cast<QVBoxLayout*>(layout());
    column->insertWidget(column->indexOf(m_notes), widget);
}

void AnalysisPage::addScenePane()
{
    m_scene = new ScenePane;
    m_view->setCompanion(m_scene, FigureView::Companion::Hidden);
    m_options->addRow(m_scene->controls());
    connect(m_scene->controls(), &OptionForm::changed, this, &AnalysisPage::redraw);
}

FigureSettings AnalysisPage::figureSettings() const
{
    FigureSettings settings = m_controls->settings();
    settings.merge(m_style->settings());
    return settings;
}

FigureOptions AnalysisPage::drawingOptions() const
{
    return parseFigureOptions(figureSettings(), m_analysis);
}

void AnalysisPage::setFigureSettings(const FigureSettings& settings)
{
    m_controls->setSettings(settings);
    m_style->setSettings(settings);
}

void AnalysisPage::setDataset(const Dataset&)
{
    m_options->setSettings({});
    setFigureSettings({});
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
            places.push_back(fmt::format("{}={:.7g}", along.name, along.node(cursor[axis])));
    FigureSettings settings = figureSettings();
    settings["at"] = join(places, " ");
    setFigureSettings(settings);
    redraw();
}

void AnalysisPage::pickLevel(int panel, QPointF point)
{
    const std::vector<Curve>& curves = m_view->plots().at(panel)->panel().curves;
    if (m_analysis == Analysis::Profile && !curves.empty() && curves[0].vertical)
        emit levelPicked(point.y());
}

Figure AnalysisPage::currentFigure() const
{
    Figure figure = figureOf(*m_result, drawingOptions());
    for (int number = 1; const auto& [pinned, source] : m_pins) {
        Names tag{m_pins.size() > 1 ? fmt::format("pin {}", number++) : "pinned"};
        if (source != m_result->name)
            tag.push_back(std::filesystem::path(source).filename().string());
        if (!pinned.title.empty())
            tag.push_back(pinned.title);
        addPinned(figure, pinned, join(tag));
    }
    if (m_holding)
        halocline::holdScales(figure, m_view->figure());
    return figure;
}

void AnalysisPage::redraw()
{
    Names warnings = m_result ? m_result->warnings : Names();
    Names notes = m_result ? m_result->notes : Names();
    Figure figure;
    try {
        figure = m_result ? currentFigure() : Figure();
        warnings.insert(warnings.end(), figure.warnings.begin(), figure.warnings.end());
        notes.insert(notes.begin(), figure.notes.begin(), figure.notes.end());
        std::ranges::copy(m_result ? showScene(figure) : Names(), std::back_inserter(notes));
    } catch (const Error& error) {
        warnings.insert(warnings.begin(), error.what());
        if (m_scene)
            m_scene->showReason(qt(error.what()));
    }
    m_view->setFigure(figure);
    if (!warnings.empty())
        notes.insert(notes.begin(), "⚠ " + join(warnings, " ⚠ "));
    m_notes->setText(withControlNames(qt(join(notes, " ")), *this));
    m_notes->setHidden(notes.empty());
}

} // namespace halocline
