#include "widgets/panels/curve_editor.h"

#include "widgets/figure/styling.h"
#include "widgets/plot/curve_items.h"
#include "widgets/plot/panel_plot.h"
#include "widgets/plot/qt_text.h"

#include <QtWidgets>

namespace halocline {
namespace {

enum CurveColumn { CurveName, CurveColour, CurveStyle, CurvePanel };

constexpr std::size_t mostEditedCurves = 60;

QIcon swatchOf(const QColor& colour)
{
    QPixmap swatch(14, 14);
    swatch.fill(colour);
    return swatch;
}

/// Empty where the option's text is not understood, which the figure reports.
NamedValues entriesOf(const FigureSettings& settings, const std::string& option)
{
    const Setting<CurveEntries> parsed(setting(settings, option));
    return parsed.fault().empty() ? *parsed : NamedValues();
}

} // namespace

CurveEditor::CurveEditor(bool offersPanels)
    : QTableWidget(0, CurvePanel + 1)
{
    setHorizontalHeaderLabels({"Name in the legend", "Colour", "Style", "Panel"});
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setSectionResizeMode(CurveName, QHeaderView::Stretch);
    verticalHeader()->hide();
    setColumnHidden(CurvePanel, !offersPanels);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
}

void CurveEditor::show(const std::vector<PanelPlot*>& plots, const FigureSettings& settings)
{
    std::vector<Row> rows;
    for (int number = 1; const PanelPlot* plot : plots) {
        for (const Curve& curve : plot->panel().curves) {
            const auto isSame
                = [&](const Row& row) { return row.key == curve.key() && row.quantity == curve.quantity; };
            if (!curve.key().empty() && rows.size() < mostEditedCurves && std::ranges::none_of(rows, isSame))
                rows.push_back(
                    {curve.key(), curve.quantity, curve.rgb ? QColor(*curve.rgb) : curveColour(curve.colour), number});
        }
        ++number;
    }
    m_rows = std::move(rows);
    m_settings = settings;
    // Controls stay, since one of them may be what led here.
    while (rowCount() < std::ssize(m_rows)) {
        insertRow(rowCount());
        addControls(rowCount() - 1);
    }
    for (int row = 0; row < rowCount(); ++row) {
        setRowHidden(row, row >= std::ssize(m_rows));
        if (!isRowHidden(row))
            fillControls(row);
    }
}

QWidget* CurveEditor::colourButton(int row)
{
    QToolButton* button = toolButton(QString("curve colour %1").arg(row), {}, "The curve's colour");
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    const auto take
        = [this, row](const QColor& colour) { setEntry("curve-colours", row, colour.name().toStdString()); };
    for (int index = 0; const char* name : {"Blue", "Vermilion", "Green", "Purple", "Orange", "Sky blue", "Grey"}) {
        const QColor colour = curveColour(index++);
        button->menu()->addAction(swatchOf(colour), name, this, [=] { take(colour); });
    }
    button->menu()->addAction(swatchOf(Qt::black), "Black", this, [=] { take(Qt::black); });
    button->menu()->addAction("Other…", this, [=, this] {
        if (const QColor colour = QColorDialog::getColor(m_rows.at(row).colour, this); colour.isValid())
            take(colour);
    });
    button->menu()->addAction("Automatic", this, [this, row] { setEntry("curve-colours", row, ""); });
    return button;
}

void CurveEditor::addControls(int row)
{
    auto* name = new QLineEdit;
    name->setObjectName(QString("curve name %1").arg(row));
    name->setValidator(new QRegularExpressionValidator(QRegularExpression("[^;]*"), name));
    connect(name, &QLineEdit::editingFinished, this, [this, row, name] {
        if (!name->isModified())
            return;
        name->setModified(false);
        setEntry("curve-names", row, name->text().trimmed().toStdString());
    });
    auto* style = new QComboBox;
    style->setObjectName(QString("curve style %1").arg(row));
    style->addItems(qt(strokeNames()));
    connect(style, &QComboBox::currentIndexChanged, this,
            [this, row](int index) { setEntry("curve-styles", row, index == 0 ? "" : strokeNames()[index]); });
    auto* panel = new QSpinBox;
    panel->setObjectName(QString("curve panel %1").arg(row));
    panel->setMinimum(1);
    panel->setKeyboardTracking(false);
    connect(panel, &QSpinBox::valueChanged, this, [this, row](int number) { moveQuantity(row, number); });
    for (int column = 0; QWidget* control : std::initializer_list<QWidget*>{name, colourButton(row), style, panel})
        setCellWidget(row, column++, control);
}

void CurveEditor::fillControls(int row)
{
    const Row& own = m_rows[row];
    auto* name = static_cast<QLineEdit*>(cellWidget(row, CurveName));
    auto* style = static_cast<QComboBox*>(cellWidget(row, CurveStyle));
    auto* panel = static_cast<QSpinBox*>(cellWidget(row, CurvePanel));
    const QSignalBlocker quietStyle(style);
    const QSignalBlocker quietPanel(panel);
    name->setPlaceholderText(qt(own.key));
    if (!name->isModified())
        name->setText(qt(entriesOf(m_settings, "curve-names").of(own.key)));
    static_cast<QToolButton*>(cellWidget(row, CurveColour))->setIcon(swatchOf(own.colour));
    style->setCurrentIndex(std::max(style->findText(qt(entriesOf(m_settings, "curve-styles").of(own.key))), 0));
    panel->setValue(own.panel);
    panel->setEnabled(!own.quantity.empty());
}

void CurveEditor::setEntry(const std::string& option, int row, const std::string& value)
{
    if (row >= std::ssize(m_rows))
        return;
    const std::string key = m_rows[row].key;
    Names entries = entriesOf(m_settings, option).entries;
    std::erase_if(entries, [&](const std::string& entry) { return !NamedValues{{entry}}.of(key).empty(); });
    if (!value.empty())
        entries.push_back(key + "=" + value);
    emit edited(option, join(entries, "; "));
}

void CurveEditor::moveQuantity(int row, int panel)
{
    Names entries;
    for (const Row& each : m_rows)
        if (!each.quantity.empty())
            addOnce(entries,
                    fmt::format("{}={}", each.quantity, each.quantity == m_rows.at(row).quantity ? panel : each.panel));
    emit edited("share", join(entries, "; "));
}

} // namespace halocline
