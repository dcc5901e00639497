#include "widgets/panels/model_picker.h"

#include "widgets/panels/control_names.h"
#include "widgets/plot/qt_text.h"

#include <QtWidgets>

namespace halocline {
namespace {

constexpr int mostVisibleColumns = 6;
constexpr int widestColumnName = 110;

QComboBox* narrowBox(const QString& name)
{
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    return box;
}

QComboBox* usesOf(const ModelOffer::Column& column)
{
    QComboBox* box = narrowBox("use of " + qt(column.name));
    box->addItem("—", static_cast<int>(ColumnUse::Unused));
    if (column.isNumeric)
        box->addItem("slope", static_cast<int>(ColumnUse::Slope));
    box->addItem(QString("%1 groups").arg(column.levels.size()), static_cast<int>(ColumnUse::Factor));
    box->addItem("subjects", static_cast<int>(ColumnUse::Subjects));
    box->setToolTip(plainToolTip(column.name + ": " + listed(column.levels, 8)));
    return box;
}

} // namespace

ModelPicker::ModelPicker()
    : m_scroll(new QScrollArea)
    , m_form(new QFormLayout(this))
    , m_interactions(new QToolButton)
    , m_tests(narrowBox("pickedTest"))
    , m_summary(plainLabel("groupPreview"))
{
    m_scroll->setWidgetResizable(true);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_interactions->setObjectName("interactions");
    m_interactions->setMenu(new QMenu(m_interactions));
    m_interactions->setPopupMode(QToolButton::InstantPopup);
    m_interactions->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_summary->setAlignment(Qt::AlignTop);
    m_form->setContentsMargins({});
    m_form->setSpacing(5);
    m_form->addRow(m_scroll);
    m_form->addRow("Interactions", m_interactions);
    m_form->addRow("Test", m_tests);
    m_form->addRow(m_summary);
    connect(m_tests, &QComboBox::currentIndexChanged, this,
            [this](int index) { pick([&](Request& request) { setTest(request, m_offer, m_offer.tests.at(index)); }); });
    showReason({});
}

void ModelPicker::showReason(const QString& reason)
{
    setOffer({}, {});
    m_summary->setText(reason);
}

void ModelPicker::setOffer(const Request& request, ModelOffer offer)
{
    const auto traits
        = [](const ModelOffer::Column& column) { return std::tie(column.name, column.isNumeric, column.levels); };
    const bool hasSameColumns = std::ranges::equal(m_offer.columns, offer.columns, {}, traits, traits);
    m_request = request;
    m_offer = std::move(offer);
    if (!hasSameColumns)
        listColumns();
    for (auto column = m_offer.columns.begin(); QComboBox* box : m_uses) {
        const QSignalBlocker quiet(box);
        box->setCurrentIndex(box->findData(static_cast<int>(column++->use)));
    }
    m_form->setRowVisible(m_scroll, !m_uses.empty());
    listInteractions();
    listTests();
    m_summary->setText(withControlNames(qt(m_offer.summary), *this));
}

void ModelPicker::listColumns()
{
    auto* list = new QWidget;
    auto* form = new QFormLayout(list);
    form->setContentsMargins(4, 3, 4, 3);
    form->setSpacing(3);
    m_uses.clear();
    for (const ModelOffer::Column& column : m_offer.columns) {
        QComboBox* box = m_uses.emplace_back(usesOf(column));
        auto* label = new QLabel(fontMetrics().elidedText(qt(column.name), Qt::ElideMiddle, widestColumnName));
        label->setTextFormat(Qt::PlainText);
        form->addRow(label, box);
        connect(box, &QComboBox::currentIndexChanged, this, [this, box, name = column.name] {
            const auto use = static_cast<ColumnUse>(box->currentData().toInt());
            pick([&](Request& request) { setColumnUse(request, m_offer, name, use); });
        });
    }
    // Later, because a choice in it may be what led here.
    if (QWidget* old = m_scroll->takeWidget())
        old->deleteLater();
    m_scroll->setWidget(list);
    const int rows = std::min(static_cast<int>(m_uses.size()), mostVisibleColumns);
    m_scroll->setFixedHeight(rows * (m_tests->sizeHint().height() + form->spacing()) + 8);
}

void ModelPicker::listInteractions()
{
    QMenu* menu = m_interactions->menu();
    for (QAction* old : menu->actions()) {
        menu->removeAction(old);
        old->deleteLater();
    }
    Names chosen;
    for (const auto& [term, isThere] : m_offer.interactions) {
        QAction* action = menu->addAction(qt(term).replace('&', "&&"));
        action->setCheckable(true);
        action->setChecked(isThere);
        connect(action, &QAction::toggled, this, [this, name = term](bool isWanted) {
            pick([&](Request& request) { setInteraction(request, m_offer, name, isWanted); });
        });
        if (isThere)
            chosen.push_back(term);
    }
    m_interactions->setText(chosen.empty() ? "none" : qt(join(chosen)).replace('&', "&&"));
    m_form->setRowVisible(m_interactions, !m_offer.interactions.empty());
}

void ModelPicker::listTests()
{
    const QSignalBlocker quiet(m_tests);
    m_tests->clear();
    for (const ModelOffer::Test& test : m_offer.tests)
        m_tests->addItem(qt(test.label));
    m_tests->setCurrentIndex(m_offer.chosenTest);
    m_tests->view()->setMinimumWidth(m_tests->view()->sizeHintForColumn(0) + 24);
    m_form->setRowVisible(m_tests, !m_offer.tests.empty());
}

void ModelPicker::pick(const std::function<void(Request&)>& change)
{
    Request request = m_request;
    change(request);
    emit picked(request);
}

} // namespace halocline
