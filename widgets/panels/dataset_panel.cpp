#include "widgets/panels/dataset_panel.h"

#include "compute/formula/quantities.h"
#include "compute/service/describe.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/fold_button.h"

#include <QtWidgets>

namespace halocline {
namespace {

enum TableColumn { NameColumn, UnitsColumn, LocationColumn };

/// The file's own location of a field, and what a quantity means.
constexpr int originalRole = Qt::UserRole;
constexpr int meaningRole = Qt::UserRole + 1;

/// Empty if it defines none. A recipe may hold any text, whose fault a run reports.
std::string nameDefinedBy(const std::string& text)
{
    try {
        return parseFormula(text).name;
    } catch (const FormulaError&) {
        return {};
    }
}

/// Names in backticks are those of fields, and brackets hold units, so those stay.
std::string withRenamed(const std::string& formula, const std::string& from, const std::string& to)
{
    const QRegularExpression use(R"((?:`[^`]*`|\[[^\]]*\])(*SKIP)(*FAIL)|(?<![\w.]))"
                                     + QRegularExpression::escape(qt(from)) + R"((?!\w|\s*\())",
                                 QRegularExpression::UseUnicodePropertiesOption);
    return qt(formula).replace(use, qt(to)).toStdString();
}

std::string textOf(const QTreeWidgetItem* item)
{
    return item ? item->text(NameColumn).toStdString() : "";
}

} // namespace

DatasetPanel::DatasetPanel(FormulaBox::Explainer explain)
    : m_explain(explain)
    , m_search(new QLineEdit)
    , m_fields(new QTreeWidget)
    , m_formula(new FormulaBox(std::move(explain)))
    , m_details(reasonLabel("details"))
    , m_edit(toolButton("editFormula", "Edit", "Change or rename the formula (F2)"))
    , m_delete(toolButton("deleteFormula", "Delete", "Remove the formula (Delete)"))
{
    layOut();
    connectList();
    nameAsOption(*m_fields, "location", "At");
    nameAsOption(*m_formula, "define", "Add a formula");
    connect(m_search, &QLineEdit::textChanged, this, &DatasetPanel::filter);
    connect(m_edit, &QToolButton::clicked, this, &DatasetPanel::editFormula);
    connect(m_delete, &QToolButton::clicked, this, &DatasetPanel::deleteFormula);
    connect(m_formula, &FormulaBox::accepted, this, [this](const QString& text) { acceptFormula(text.toStdString()); });
    connect(m_formula, &FormulaBox::finished, this, [this] { m_edited.clear(); });
}

void DatasetPanel::layOut()
{
    m_search->setObjectName("search");
    m_search->setPlaceholderText("Search names and meanings");
    m_search->setClearButtonEnabled(true);
    m_fields->setObjectName("fields");
    m_fields->setHeaderLabels({"Quantity", "Units", "At"});
    m_fields->headerItem()->setToolTip(LocationColumn,
                                       "Centre (c) or face (f) along x, y and z. Double-click to change it.");
    m_fields->setRootIsDecorated(false);
    m_fields->setUniformRowHeights(true);
    m_fields->setSelectionMode(QAbstractItemView::NoSelection);
    m_fields->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_fields->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_fields->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_fields->header()->setMinimumSectionSize(20);
    m_details->setMaximumHeight(5 * m_details->fontMetrics().lineSpacing());
    m_details->setAlignment(Qt::AlignTop);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addWidget(m_search, 0, 0, 1, 3);
    layout->addWidget(m_fields, 1, 0, 1, 3);
    layout->addWidget(m_details, 2, 0, 1, 3);
    layout->addWidget(m_edit, 3, 0);
    layout->addWidget(m_delete, 3, 1);
    layout->addWidget(m_formula, 4, 0, 1, 3);
    layout->setColumnStretch(2, 1);
    layout->setRowStretch(1, 1);
    showDetails();
}

void DatasetPanel::connectList()
{
    m_fields->installEventFilter(this);
    connect(m_fields, &QTreeWidget::currentItemChanged, this, &DatasetPanel::showDetails);
    connect(m_fields, &QTreeWidget::itemChanged, this, &DatasetPanel::takeEdit);
    connect(m_fields, &QTreeWidget::itemPressed, this, [this] { m_clickTicked = false; });
    connect(m_fields, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item, int column) {
        if (!m_clickTicked && column != LocationColumn)
            chooseAlone(item);
    });
    connect(m_fields, &QTreeWidget::itemDoubleClicked, this, [this](QTreeWidgetItem* item, int column) {
        if (column == LocationColumn && !item->text(column).isEmpty())
            m_fields->editItem(item, column);
        if (currentFormula().empty())
            return;
        // The first of the two clicks has chosen it alone.
        m_clickTicked = true;
        m_state.chosen = m_chosenBefore;
        choose(currentFormula(), true);
        commit();
        editFormula();
    });
}

bool DatasetPanel::eventFilter(QObject* watched, QEvent* event)
{
    switch (event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0) {
    case Qt::Key_Return:
    case Qt::Key_Enter: chooseAlone(m_fields->currentItem()); return true;
    case Qt::Key_F2: editFormula(); return true;
    case Qt::Key_Delete: deleteFormula(); return true;
    default: return QWidget::eventFilter(watched, event);
    }
}

QTreeWidgetItem* DatasetPanel::addItem(const QString& name, const QString& units)
{
    auto* item = new QTreeWidgetItem({name, units});
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setCheckState(NameColumn, Qt::Unchecked);
    item->setToolTip(NameColumn, plainToolTip(name.toStdString()));
    m_fields->addTopLevelItem(item);
    return item;
}

QTreeWidgetItem* DatasetPanel::itemOf(const std::string& text) const
{
    return m_fields->findItems(qt(text), Qt::MatchExactly | Qt::MatchCaseSensitive).value(0);
}

void DatasetPanel::setDataset(const Dataset& dataset, const std::vector<Definition>& offered)
{
    const QSignalBlocker quiet(m_fields);
    m_fields->clear();
    m_listedFormulas.clear();
    m_dataset = dataset;
    m_offered = offered;
    Names completions;
    const auto addFields = [&](bool auxiliary) {
        for (const Variable& field : dataset.variables) {
            if (field.internal || field.auxiliary != auxiliary)
                continue;
            QTreeWidgetItem* item = addItem(qt(field.name), qt(Units(field.units).pretty()));
            item->setText(LocationColumn, qt(field.locationCode()));
            item->setData(LocationColumn, originalRole, item->text(LocationColumn));
            item->setData(NameColumn, meaningRole, qt(field.description));
            if (auxiliary)
                item->setForeground(NameColumn, palette().brush(QPalette::Disabled, QPalette::Text));
            completions.push_back(quotedName(field.name));
        }
    };
    addFields(false);
    QFont italic = font();
    italic.setItalic(true);
    for (const Definition& definition : offered) {
        QTreeWidgetItem* item = addItem(qt(definition.name));
        item->setFirstColumnSpanned(true);
        item->setFont(NameColumn, italic);
        item->setData(NameColumn, meaningRole, qt(definition.description));
        item->setToolTip(NameColumn, plainToolTip(trimmed(definition.description + "\n" + definition.text)));
        completions.push_back(definition.name);
    }
    // The grid's own arrays and the lesser twins go last.
    addFields(true);
    for (const std::string& function : Quantities::functionNames())
        completions.push_back(function + "(");
    m_formula->setNames(completions);
    const std::string leading = leadingQuantity(dataset, offered);
    restore({.chosen = {leading}, .shown = leading});
}

void DatasetPanel::setOffered(const std::vector<Definition>& offered)
{
    if (std::ranges::equal(offered, m_offered, {}, &Definition::text, &Definition::text))
        return;
    const State before = m_state;
    const std::string current = textOf(m_fields->currentItem());
    setDataset(Dataset(m_dataset), offered);
    m_state = before;
    std::erase_if(m_state.formulas, [&](const std::string& text) { return itemOf(text) != nullptr; });
    for (const std::string& quantity : before.chosen)
        list(quantity);
    showState();
    m_fields->setCurrentItem(itemOf(current));
}

void DatasetPanel::showOverridden(const Dataset& dataset)
{
    m_dataset = dataset;
    showDetails();
    m_formula->check();
}

void DatasetPanel::list(const std::string& quantity)
{
    if (!itemOf(quantity))
        addOnce(m_state.formulas, quantity);
}

void DatasetPanel::choose(const std::string& quantity, bool chosen)
{
    std::erase(m_state.chosen, quantity);
    if (chosen)
        m_state.chosen.push_back(quantity);
    if (chosen || m_state.shown == quantity)
        m_state.shown = m_state.chosen.empty() ? "" : m_state.chosen.back();
}

void DatasetPanel::chooseAlone(const QTreeWidgetItem* item)
{
    if (!item)
        return;
    m_state.shown = textOf(item);
    m_chosenBefore = std::exchange(m_state.chosen, {m_state.shown});
    commit();
}

void DatasetPanel::takeEdit(const QTreeWidgetItem* item, int column)
{
    m_clickTicked = true;
    if (column == NameColumn)
        choose(textOf(item), item->checkState(NameColumn) == Qt::Checked);
    else if (item->text(LocationColumn) == item->data(LocationColumn, originalRole).toString())
        m_state.locations.erase(textOf(item));
    else
        m_state.locations[textOf(item)] = item->text(LocationColumn).toStdString();
    commit();
}

/// A name means one thing, so its new formula takes the place of its old one.
void DatasetPanel::acceptFormula(const std::string& formula)
{
    const std::string name = nameDefinedBy(formula);
    if (contains(m_state.formulas, m_edited))
        replaceFormula(m_edited, formula);
    for (const std::string& old : Names(m_state.formulas))
        if (!name.empty() && old != formula && nameDefinedBy(old) == name)
            replaceFormula(old, formula);
    list(formula);
    if (!contains(m_state.chosen, formula) && m_edited.empty())
        choose(formula, true);
    m_search->clear();
    commit();
    m_fields->setCurrentItem(itemOf(formula));
}

/// Formulas that use its old name get the new one.
void DatasetPanel::replaceFormula(std::string old, const std::string& formula)
{
    const std::string from = nameDefinedBy(old);
    const std::string to = nameDefinedBy(formula);
    const bool renames = !from.empty() && !to.empty() && !m_dataset.find(from);
    const auto replaced = [&](const std::string& text) {
        if (text == old)
            return formula;
        return renames && contains(m_state.formulas, text) ? withRenamed(text, from, to) : text;
    };
    State next{.shown = replaced(m_state.shown), .locations = m_state.locations};
    for (const std::string& text : m_state.chosen)
        addOnce(next.chosen, replaced(text));
    for (const std::string& text : m_state.formulas)
        addOnce(next.formulas, replaced(text));
    m_state = std::move(next);
}

std::string DatasetPanel::currentFormula() const
{
    const std::string text = textOf(m_fields->currentItem());
    return contains(m_state.formulas, text) ? text : "";
}

void DatasetPanel::editFormula()
{
    if (currentFormula().empty())
        return;
    m_formula->edit(qt(currentFormula()));
    m_edited = currentFormula();
}

void DatasetPanel::deleteFormula()
{
    const std::string formula = currentFormula();
    std::erase(m_state.formulas, formula);
    choose(formula, false);
    commit();
}

void DatasetPanel::commit()
{
    const bool hasOtherFormulas = m_listedFormulas != m_state.formulas;
    showState();
    emit changed();
    if (hasOtherFormulas)
        emit formulasChanged();
}

void DatasetPanel::showState()
{
    const QSignalBlocker quiet(m_fields);
    if (m_listedFormulas != m_state.formulas) {
        for (std::size_t row = 0; row < m_listedFormulas.size(); ++row)
            delete m_fields->takeTopLevelItem(0);
        m_listedFormulas = m_state.formulas;
        for (const std::string& formula : std::views::reverse(m_listedFormulas)) {
            QTreeWidgetItem* item = m_fields->takeTopLevelItem(m_fields->indexOfTopLevelItem(addItem(qt(formula))));
            m_fields->insertTopLevelItem(0, item);
            item->setFirstColumnSpanned(true);
        }
    }
    QColor tint = palette().color(QPalette::Highlight);
    for (int row = 0; row < m_fields->topLevelItemCount(); ++row) {
        QTreeWidgetItem& item = *m_fields->topLevelItem(row);
        const std::string text = textOf(&item);
        const bool isChosen = contains(m_state.chosen, text);
        tint.setAlpha(isChosen ? 50 : 0);
        item.setCheckState(NameColumn, isChosen ? Qt::Checked : Qt::Unchecked);
        item.setText(LocationColumn, m_state.locations.contains(text)
                                         ? qt(m_state.locations.at(text))
                                         : item.data(LocationColumn, originalRole).toString());
        for (const int column : {NameColumn, UnitsColumn, LocationColumn})
            item.setBackground(column, tint);
    }
    filter();
    showDetails();
}

void DatasetPanel::filter()
{
    const QString wanted = m_search->text().trimmed();
    for (int row = 0; row < m_fields->topLevelItemCount(); ++row) {
        QTreeWidgetItem& item = *m_fields->topLevelItem(row);
        const QString about = item.text(NameColumn) + "\n" + item.data(NameColumn, meaningRole).toString();
        // What is chosen is never hidden.
        const bool isHidden
            = !about.contains(wanted, Qt::CaseInsensitive) && item.checkState(NameColumn) == Qt::Unchecked;
        if (item.isHidden() != isHidden)
            item.setHidden(isHidden);
    }
}

void DatasetPanel::setQuantities(const Names& quantities)
{
    for (const std::string& quantity : quantities)
        list(quantity);
    restore({quantities, quantities.empty() ? "" : quantities[0], m_state.formulas, m_state.locations});
    emit changed();
}

void DatasetPanel::showRequest(const Request& request)
{
    const QSignalBlocker quiet(this);
    for (const std::string& definition : request.definitions)
        list(definition);
    for (const Setting<FieldPlacement>& entry : request.locations)
        m_state.locations[m_dataset.at(entry->field).name] = trimmed(entry.text().substr(entry.text().rfind('=') + 1));
    setQuantities(quantitiesOf(m_dataset, request));
}

void DatasetPanel::restore(const State& state)
{
    m_state = state;
    showState();
    m_fields->setCurrentItem(itemOf(m_state.shown));
}

void DatasetPanel::showDetails()
{
    const QTreeWidgetItem* item = m_fields->currentItem();
    m_edit->setVisible(!currentFormula().empty());
    m_delete->setVisible(!currentFormula().empty());
    if (!item)
        return m_details->clear();
    std::string text = item->data(NameColumn, meaningRole).toString().toStdString() + "\n";
    try {
        text += m_explain(textOf(item));
    } catch (const Error& error) {
        text += error.what();
    }
    m_details->setText(qt(trimmed(text)));
}

void DatasetPanel::fill(Request& request) const
{
    request.quantities = m_state.chosen;
    if (request.analysis == Analysis::Field && !m_state.chosen.empty())
        request.quantities = {m_state.shown};
    for (const std::string& text : m_state.formulas)
        if (!contains(request.quantities, text) && !m_dataset.find(text) && !nameDefinedBy(text).empty())
            request.definitions.push_back(text);
    for (const auto& [field, location] : m_state.locations)
        request.locations.emplace_back(join({field, location}, "="));
}

} // namespace halocline
