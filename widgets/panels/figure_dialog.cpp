#include "widgets/panels/figure_dialog.h"

#include "widgets/panels/curve_editor.h"
#include "widgets/panels/panel_editor.h"

#include <QtWidgets>

namespace halocline {

FigureDialog::FigureDialog(const std::vector<Option>& options, const FigureView& view, QWidget* parent)
    : QDialog(parent)
    , m_view(view)
    , m_form(new OptionForm)
    , m_panels(new PanelEditor)
    , m_curves(new CurveEditor(std::ranges::count(options, "share", &Option::name) > 0))
{
    for (const Option& option : options) {
        if (option.place == Option::Place::Page)
            m_form->addOption(option);
        else
            m_others[std::string(option.name)];
    }
    m_form->layout()->setContentsMargins(9, 9, 9, 9);
    auto* tabs = new QTabWidget;
    tabs->setObjectName("figureTabs");
    tabs->addTab(m_form, "&Whole figure");
    tabs->addTab(m_panels, "&Panels");
    tabs->addTab(m_curves, "C&urves");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->button(QDialogButtonBox::Close)->setAutoDefault(false);
    (new QVBoxLayout(this))->addWidget(tabs);
    layout()->addWidget(buttons);
    setMinimumWidth(420);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::hide);
    connect(m_form, &OptionForm::changed, this, &FigureDialog::changed);
    connect(m_panels, &PanelEditor::edited, this, &FigureDialog::takeEdit);
    connect(m_curves, &CurveEditor::edited, this, &FigureDialog::takeEdit);
}

FigureSettings FigureDialog::settings() const
{
    FigureSettings all = m_form->settings();
    for (const auto& [option, text] : m_others)
        if (!text.empty())
            all[option] = text;
    return all;
}

void FigureDialog::setSettings(const FigureSettings& settings)
{
    if (settings == this->settings())
        return;
    m_form->setSettings(settings);
    for (auto& [option, text] : m_others)
        text = setting(settings, option);
}

void FigureDialog::takeEdit(const std::string& option, const std::string& text)
{
    m_others.at(option) = text;
    emit changed();
}

void FigureDialog::refresh()
{
    if (!isVisible())
        return;
    m_panels->show(m_view.plots(), m_others);
    m_curves->show(m_view.plots(), m_others);
}

void FigureDialog::showEvent(QShowEvent* event)
{
    // At first over the settings, so that the figure stays in view.
    if (!testAttribute(Qt::WA_Moved))
        move(parentWidget()->window()->geometry().topRight() + QPoint(-width() - 8, 90));
    QDialog::showEvent(event);
    refresh();
}

} // namespace halocline
