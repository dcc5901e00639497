#include "widgets/pages/figure_tab.h"

#include "widgets/panels/figure_dialog.h"
#include "widgets/panels/remarks_bar.h"
#include "widgets/plot/qt_text.h"

#include <QBoxLayout>

namespace halocline {

FigureTab::FigureTab(const QString& title, const QString& hint, const std::vector<Option>& above,
                     const std::vector<Option>& others)
    : m_title(title)
    , m_controls(new OptionForm(Qt::Horizontal))
    , m_toolbar(new QHBoxLayout)
    , m_view(new FigureView(hint))
    , m_dialog(new FigureDialog(others, *m_view, this))
    , m_remarks(new RemarksBar)
{
    for (const Option& option : above)
        m_controls->addOption(option);
    m_dialog->setWindowTitle(title + " figure");
    QToolButton* open = toolButton("figure", "Figure…", "Titles, labels, limits, curves and the exported size");
    m_toolbar->setSpacing(4);
    m_toolbar->addWidget(m_controls);
    m_toolbar->addStretch();
    m_toolbar->addWidget(open);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 2);
    layout->setSpacing(3);
    layout->addLayout(m_toolbar);
    layout->addWidget(m_view, 1);
    layout->addWidget(m_remarks);
    connect(open, &QToolButton::clicked, m_dialog, &QDialog::show);
    connect(m_controls, &OptionForm::changed, this, &FigureTab::takeEdit);
    connect(m_dialog, &FigureDialog::changed, this, &FigureTab::takeEdit);
    connect(m_view, &FigureView::zoomed, this, &FigureTab::edited);
    connect(m_remarks, &RemarksBar::controlWanted, this, &FigureTab::controlWanted);
}

void FigureTab::addTool(QWidget* tool)
{
    m_toolbar->insertWidget(m_toolbar->count() - 1, tool);
}

void FigureTab::addAboveFigure(QWidget* widget)
{
    static_cast<QVBoxLayout*>(layout())->insertWidget(layout()->indexOf(m_view), widget);
}

void FigureTab::addBelowFigure(QWidget* widget)
{
    static_cast<QVBoxLayout*>(layout())->insertWidget(layout()->indexOf(m_remarks), widget);
}

FigureSettings FigureTab::figureSettings() const
{
    FigureSettings settings = m_controls->settings();
    settings.merge(m_dialog->settings());
    if (const std::string zoom = m_zoom.empty() ? m_view->zoomText() : m_zoom; !zoom.empty())
        settings["zoom"] = zoom;
    return settings;
}

void FigureTab::showSettings(const FigureSettings& settings)
{
    FigureSettings unzoomed = settings;
    unzoomed.erase("zoom");
    m_controls->setSettings(unzoomed);
    m_dialog->setSettings(unzoomed);
}

void FigureTab::setFigureSettings(const FigureSettings& settings)
{
    restoreLook({settings, m_entries});
    m_entries.take(settings);
}

void FigureTab::restoreLook(const Look& look)
{
    showSettings(look.settings);
    m_entries = look.entries;
    if (setting(look.settings, "zoom") == setting(figureSettings(), "zoom"))
        return;
    const QSignalBlocker quiet(this);
    m_view->resetZoom();
    m_zoom = setting(look.settings, "zoom");
}

void FigureTab::changeSetting(const std::string& option, const std::string& text)
{
    FigureSettings settings = figureSettings();
    settings[option] = text;
    showSettings(settings);
    takeEdit();
}

void FigureTab::takeEdit()
{
    m_entries.take(figureSettings());
    redraw();
    emit edited();
}

Figure FigureTab::styledFigure()
{
    Figure figure = unstyledFigure();
    if (figure.panels.empty()) {
        m_entries.leaveFigure();
        return figure;
    }
    const FigureSettings before = figureSettings();
    if (const FigureSettings moved = m_entries.follow(figure, before); moved != before) {
        showSettings(moved);
        figure = unstyledFigure();
    }
    FigureOptions options = drawingOptions();
    options.zoom = std::exchange(m_zoom, {});
    applyStyles(figure, options);
    prepare(figure);
    return figure;
}

void FigureTab::redraw()
{
    Names warnings = remarked() ? remarked()->warnings : Names();
    Names notes = remarked() ? remarked()->notes : Names();
    std::optional<Figure> figure;
    try {
        figure = styledFigure();
        warnings.insert(warnings.end(), figure->warnings.begin(), figure->warnings.end());
        notes.insert(notes.begin(), figure->notes.begin(), figure->notes.end());
    } catch (const Error& error) {
        warnings.insert(warnings.begin(), error.what());
        showFault(qt(error.what()));
    }
    m_view->setFigure(figure ? std::move(*figure) : Figure());
    m_remarks->setRemarks(warnings, notes);
    // After a fault, the editors must still offer the setting that caused it.
    if (figure)
        m_dialog->refresh();
}

} // namespace halocline
