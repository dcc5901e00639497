#include "widgets/panels/panel_editor.h"

#include "compute/field/units.h"
#include "widgets/figure/styling.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/fold_button.h"
#include "widgets/plot/panel_plot.h"

#include <QtWidgets>
#include <qwt_interval.h>

namespace halocline {

PanelEditor::PanelEditor()
    : m_form(new QFormLayout(this))
    , m_panel(new QComboBox)
{
    m_panel->setObjectName("editedPanel");
    m_panel->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_form->addRow("Panel", m_panel);
    addRow("panel-titles", 1);
    for (const auto& [label, limits] : {std::pair{"xlabel", "xlim"}, {"ylabel", "ylim"}, {"colour-label", "limits"}}) {
        addRow(label, 1);
        addRow(limits, 2);
    }
    QLabel* help = reasonLabel({});
    help->setText(R"(Labels take TeX between dollars, such as $\overline{w'T'}$ or $\langle\theta\rangle_{xy}$.)");
    m_form->addRow(help);
    connect(m_panel, &QComboBox::currentIndexChanged, this, &PanelEditor::showPanel);
}

void PanelEditor::addRow(const std::string& option, int parts)
{
    auto* row = new QWidget;
    (new QHBoxLayout(row))->setContentsMargins({});
    for (int part = 0; part < parts; ++part) {
        QLineEdit* edit = m_edits[option].emplace_back(new QLineEdit);
        edit->setObjectName(qt(option) + (parts == 1 ? "" : std::array{" low", " high"}[part]));
        // A semicolon parts the panels.
        edit->setValidator(new QRegularExpressionValidator(QRegularExpression(parts == 1 ? "[^;]*" : "[^;:]*"), edit));
        row->layout()->addWidget(edit);
        connect(edit, &QLineEdit::editingFinished, this, [this, option] { takeEdit(option); });
        connect(edit, &QLineEdit::textChanged, this, [edit, parts](const QString& text) {
            const bool fits = parts == 1 || text.isEmpty() || parseNumber(text.trimmed().toStdString());
            markFault(*edit, fits ? "" : "Write a number.");
        });
    }
    const QString label = qt(std::ranges::find(figureOptions(), option, &Option::name)->label);
    nameAsOption(*m_edits[option][0], qt(option), label);
    m_form->addRow(label, row);
}

PanelEditor::Usuals PanelEditor::usualsOf(const PanelPlot& plot)
{
    const FigurePanel& panel = plot.panel();
    const auto labelOf = [](const FigureAxis& axis) { return Names{labelWithUnits(axis.name, axis.units)}; };
    const auto limitsOf = [&](QwtAxis::Position position) {
        const QwtInterval ends = plot.axisInterval(position).normalized();
        return Names{fmt::format("{:.6g}", ends.minValue()), fmt::format("{:.6g}", ends.maxValue())};
    };
    Usuals usuals{{"panel-titles", {panel.title}}, {"xlabel", labelOf(panel.x)}, {"ylabel", labelOf(panel.y)}};
    // Other charts are not in the grid's coordinates, and are zoomed instead.
    if (panel.stretch == 0 || !panel.map->chart || panel.map->chart->followsAxes)
        usuals.insert({{"xlim", limitsOf(QwtAxis::XBottom)}, {"ylim", limitsOf(QwtAxis::YLeft)}});
    // What panels with the same entry here have in common.
    for (const auto& [axis, options] :
         {std::pair{&panel.x, Names{"xlabel", "xlim"}}, {&panel.y, Names{"ylabel", "ylim"}}})
        for (const std::string& option : axis->tight ? options : Names())
            usuals["shared " + option] = labelOf(*axis);
    if (panel.map) {
        const auto [low, high] = plot.colourLimits();
        usuals.insert({{"colour-label", labelOf(panel.map->scale)},
                       {"limits", {fmt::format("{:.6g}", low), fmt::format("{:.6g}", high)}}});
        usuals["shared limits"] = usuals["shared colour-label"]
            = {panel.map->scale.name, usuals["limits"][0], usuals["limits"][1]};
    }
    return usuals;
}

void PanelEditor::show(const std::vector<PanelPlot*>& plots, const FigureSettings& settings)
{
    const QSignalBlocker quiet(m_panel);
    const int current = m_panel->currentIndex();
    m_settings = settings;
    m_usuals.clear();
    m_panel->clear();
    for (const PanelPlot* plot : plots) {
        m_usuals.push_back(usualsOf(*plot));
        m_panel->addItem(qt(fmt::format("{}: {}", m_usuals.size(), subjectOfPanel(plot->panel()))));
    }
    m_panel->setCurrentIndex(std::min(std::max(current, 0), m_panel->count() - 1));
    setEnabled(!plots.empty());
    showPanel();
}

void PanelEditor::showPanel()
{
    if (m_usuals.empty())
        return;
    const Usuals& usuals = m_usuals[m_panel->currentIndex()];
    for (const auto& [option, edits] : m_edits) {
        m_form->setRowVisible(edits[0]->parentWidget(), usuals.contains(option));
        const std::string entry = splitEntries(setting(m_settings, option), m_usuals.size())[m_panel->currentIndex()];
        Names parts = edits.size() == 1 ? Names{entry} : split(entry, ":");
        parts.resize(edits.size());
        for (std::size_t part = 0; part < edits.size() && usuals.contains(option); ++part) {
            // Not while it is being typed in.
            if (!edits[part]->isModified())
                edits[part]->setText(qt(parts[part]));
            edits[part]->setPlaceholderText(qt(usuals.at(option)[part]));
        }
    }
}

/// A limit that is left empty stays where it is. Panels with one coordinate, or one colour bar, stay alike.
void PanelEditor::takeEdit(const std::string& option)
{
    if (m_usuals.empty() || std::ranges::none_of(m_edits[option], &QLineEdit::isModified))
        return;
    Names parts;
    bool isGiven = false;
    for (QLineEdit* edit : m_edits[option]) {
        edit->setModified(false);
        isGiven = isGiven || !edit->text().trimmed().isEmpty();
        parts.push_back(
            (edit->text().trimmed().isEmpty() ? edit->placeholderText() : edit->text().trimmed()).toStdString());
    }
    const Usuals& own = m_usuals[m_panel->currentIndex()];
    const auto shares = [&, key = "shared " + option](const Usuals& other) {
        return own.contains(key) && other.contains(key) && other.contains(option) && other.at(key) == own.at(key);
    };
    Names entries = splitEntries(setting(m_settings, option), m_usuals.size());
    for (std::size_t panel = 0; panel < entries.size(); ++panel)
        if (&m_usuals[panel] == &own || shares(m_usuals[panel]))
            entries[panel] = isGiven ? join(parts, ":") : "";
    emit edited(option, joinedEntries(entries));
}

} // namespace halocline
