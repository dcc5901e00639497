#include "widgets/panels/dataset_panel.h"

#include "compute/field/description.h"
#include "compute/formula/quantities.h"
#include "compute/service/describe.h"
#include "compute/service/weighting.h"
#include "widgets/plot/qt_text.h"

#include <QHeaderView>
#include <QPlainTextEdit>
#include <QTreeWidget>
#include <QVBoxLayout>

#include <filesystem>

namespace halocline {
namespace {

enum TableColumn { NameColumn, UnitsColumn, LocationColumn };

/// The file's own location of a field, and the description of a named quantity.
constexpr int originalRole = Qt::UserRole;
constexpr int definitionRole = Qt::UserRole + 1;

/// A recipe may hold any text, whose fault a run reports.
bool isDefinition(const std::string& text)
{
    try {
        return !parseFormula(text).name.empty();
    } catch (const FormulaError&) {
        return false;
    }
}

std::string detailsOf(const Dataset& dataset, const Variable& field)
{
    Names lines{field.description.empty() ? field.path : field.description};
    for (const Dimension& dim : field.dims) {
        lines.push_back(fmt::format("{}: {}", dim.key(), summaryOf(dim)));
        for (const std::string& reason : reasonsFor(dim))
            lines.push_back("    " + reason);
    }
    lines.push_back("Weights: " + Weighting(dataset).of(field));
    return join(lines, "\n");
}

} // namespace

DatasetPanel::DatasetPanel(FormulaBox::Explainer explain)
    : m_explain(explain)
    , m_heading(plainLabel("datasetName"))
    , m_fields(new QTreeWidget)
    , m_formula(new FormulaBox(std::move(explain)))
    , m_details(new QPlainTextEdit)
{
    m_fields->setObjectName("fields");
    m_fields->setHeaderLabels({"Quantity", "Units", "At"});
    m_fields->headerItem()->setToolTip(LocationColumn,
                                       "Centre (c) or face (f) along x, y and z. Double-click to change it.");
    m_fields->setRootIsDecorated(false);
    m_fields->setTextElideMode(Qt::ElideMiddle);
    m_fields->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_fields->header()->setStretchLastSection(false);
    m_fields->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_fields->header()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);
    m_details->setObjectName("details");
    m_details->setReadOnly(true);
    m_heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_heading);
    layout->addWidget(m_fields, 3);
    layout->addWidget(m_formula);
    layout->addWidget(m_details, 2);

    connect(m_formula, &FormulaBox::accepted, this,
            [this](const QString& formula) { m_fields->setCurrentItem(addFormula(formula)); });
    connect(m_fields, &QTreeWidget::currentItemChanged, this, &DatasetPanel::changed);
    connect(m_fields, &QTreeWidget::itemChanged, this, &DatasetPanel::changed);
    connect(m_fields, &QTreeWidget::currentItemChanged, this, &DatasetPanel::showDetails);
    connect(m_fields, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem* item, int column) {
        if (column == LocationColumn && !item->text(column).isEmpty())
            m_fields->editItem(item, column);
    });
}

QTreeWidgetItem* DatasetPanel::addItem(const QString& name, const QString& units)
{
    auto* item = new QTreeWidgetItem(m_fields, {name, units});
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setCheckState(NameColumn, Qt::Unchecked);
    item->setToolTip(NameColumn, plainToolTip(name.toStdString()));
    return item;
}

void DatasetPanel::setDataset(const Dataset& dataset, const std::vector<Definition>& offered)
{
    const QSignalBlocker quiet(this);
    m_fields->clear();
    m_order.clear();
    m_dataset = dataset;
    m_heading->setText(
        qt(fmt::format("{}\n{}", std::filesystem::path(dataset.name).filename().string(), dataset.format)));
    Names completions;
    for (const std::string& name : dataset.fieldNames()) {
        const Variable& field = *dataset.find(name);
        QTreeWidgetItem* item = addItem(qt(name), qt(Units(field.units).pretty()));
        item->setText(LocationColumn, qt(field.locationCode()));
        item->setData(LocationColumn, originalRole, item->text(LocationColumn));
        if (field.auxiliary)
            item->setForeground(NameColumn, palette().brush(QPalette::Disabled, QPalette::Text));
        completions.push_back(quotedName(name));
    }
    QFont italic = font();
    italic.setItalic(true);
    for (const Definition& definition : offered) {
        QTreeWidgetItem* item = addItem(qt(definition.name));
        item->setFont(NameColumn, italic);
        item->setData(NameColumn, definitionRole, qt(trimmed(definition.description + "\n" + definition.text) + "\n"));
        completions.push_back(definition.name);
    }
    // The grid's own arrays and the lesser twins go last.
    for (const Variable& field : dataset.variables) {
        if (!field.auxiliary || field.internal)
            continue;
        QTreeWidgetItem* item = m_fields->findItems(qt(field.name), Qt::MatchExactly | Qt::MatchCaseSensitive).first();
        m_fields->addTopLevelItem(m_fields->takeTopLevelItem(m_fields->indexOfTopLevelItem(item)));
    }
    for (const std::string& function : Quantities::functionNames())
        completions.push_back(function + "(");
    m_formula->setNames(completions);
    m_fields->topLevelItem(0)->setCheckState(NameColumn, Qt::Checked);
    m_fields->setCurrentItem(m_fields->topLevelItem(0));
}

void DatasetPanel::showOverridden(const Dataset& dataset)
{
    m_dataset = dataset;
    showDetails();
    m_formula->check();
}

QTreeWidgetItem* DatasetPanel::addFormula(const QString& formula)
{
    const QSignalBlocker quiet(this);
    const auto listed = m_fields->findItems(formula, Qt::MatchExactly | Qt::MatchCaseSensitive);
    QTreeWidgetItem* item = listed.isEmpty() ? addItem(formula) : listed.first();
    // Formulas go above the ready-made quantities, where they stay in view with the fields.
    int row = 0;
    while (m_fields->topLevelItem(row) != item
           && m_fields->topLevelItem(row)->data(NameColumn, definitionRole).isNull())
        ++row;
    if (listed.isEmpty())
        m_fields->insertTopLevelItem(row, m_fields->takeTopLevelItem(m_fields->indexOfTopLevelItem(item)));
    item->setCheckState(NameColumn, Qt::Checked);
    m_fields->scrollToItem(item);
    QMetaObject::invokeMethod(this, &DatasetPanel::changed, Qt::QueuedConnection);
    return item;
}

void DatasetPanel::setQuantities(const Names& quantities)
{
    for (int row = 0; row < m_fields->topLevelItemCount(); ++row)
        m_fields->topLevelItem(row)->setCheckState(NameColumn, Qt::Unchecked);
    for (const std::string& quantity : quantities)
        addFormula(qt(quantity));
    m_order = quantities;
}

void DatasetPanel::showRequest(const Request& request)
{
    const QSignalBlocker quiet(this);
    for (const std::string& definition : request.definitions)
        addFormula(qt(definition));
    setQuantities(quantitiesOf(m_dataset, request));
    m_fields->setCurrentItem(addFormula(qt(m_order[0])));
    for (const Setting<FieldPlacement>& entry : request.locations) {
        const std::string name = m_dataset.at(entry->field).name;
        m_fields->findItems(qt(name), Qt::MatchExactly | Qt::MatchCaseSensitive)
            .first()
            ->setText(LocationColumn, qt(trimmed(entry.text().substr(entry.text().rfind('=') + 1))));
    }
}

void DatasetPanel::showDetails()
{
    const QTreeWidgetItem* item = m_fields->currentItem();
    if (!item)
        return m_details->clear();
    const std::string name = item->text(NameColumn).toStdString();
    std::string text = item->data(NameColumn, definitionRole).toString().toStdString();
    try {
        text += m_dataset.find(name) ? detailsOf(m_dataset, *m_dataset.find(name)) : m_explain(name);
    } catch (const Error& error) {
        text += error.what();
    }
    m_details->setPlainText(qt(trimmed(text + "\n\n" + join(m_dataset.notes, "\n"))));
}

void DatasetPanel::fill(Request& request) const
{
    for (int row = 0; row < m_fields->topLevelItemCount(); ++row) {
        const QTreeWidgetItem& item = *m_fields->topLevelItem(row);
        const std::string text = item.text(NameColumn).toStdString();
        if (request.analysis == Analysis::Field ? &item == m_fields->currentItem()
                                                : item.checkState(NameColumn) == Qt::Checked)
            request.quantities.push_back(text);
        else if (!m_dataset.find(text) && isDefinition(text))
            request.definitions.push_back(text);
        if (item.text(LocationColumn) != item.data(LocationColumn, originalRole).toString())
            request.locations.emplace_back(text + "=" + item.text(LocationColumn).toStdString());
    }
    std::ranges::stable_sort(request.quantities, {},
                             [&](const std::string& text) { return std::ranges::find(m_order, text); });
}

} // namespace halocline
