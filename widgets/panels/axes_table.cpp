#include "widgets/panels/axes_table.h"

#include "compute/field/description.h"
#include "compute/service/describe.h"
#include "widgets/panels/control_names.h"
#include "widgets/plot/qt_text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace halocline {
namespace {

enum AxisUse { Keep, Average, Transform };

std::string listOrNone(const Names& axes)
{
    return axes.empty() ? "none" : join(axes, ",");
}

} // namespace

AxesTable::AxesTable()
    : m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins({});
    m_grid->setSpacing(4);
    m_grid->setColumnStretch(5, 1);
    for (const Option& option : requestOptions())
        if (option.place == Option::Place::Custom && !option.label.empty())
            nameAsOption(*this, qt(option.name), qt(option.label));
    connect(this, &AxesTable::gridChanged, this, [this] {
        m_given.reset();
        emit changed();
    });
}

void AxesTable::setDataset(const Dataset& dataset)
{
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    m_rows.clear();
    m_given.reset();
    m_grid->addWidget(new QLabel("Halo low, high"), 0, 1, 1, 2);
    m_grid->addWidget(new QLabel("Wraps"), 0, 3);
    m_grid->addWidget(new QLabel("Use"), 0, 4);
    m_grid->addWidget(new QLabel("Select"), 0, 5);
    for (const Dimension& axis : dataset.axes())
        addRow(axis);
    showUses(m_showsUses);
}

void AxesTable::showUses(bool shown)
{
    m_showsUses = shown;
    for (int line = 0; line < m_grid->rowCount(); ++line)
        if (const QLayoutItem* item = m_grid->itemAtPosition(line, 4))
            item->widget()->setVisible(shown);
}

QSpinBox* AxesTable::haloBox(const Dimension& axis, Index cells, const char* side)
{
    auto* box = new QSpinBox;
    box->setObjectName(qt(fmt::format("halo {} {}", side, axis.key())));
    box->setRange(axis.haloUnknown ? -1 : 0, 999);
    box->setSpecialValueText(axis.haloUnknown ? "?" : "");
    box->setValue(axis.haloUnknown ? -1 : static_cast<int>(cells));
    box->setFixedWidth(46);
    box->setToolTip(QString("Stored cells to drop at the %1 end").arg(side));
    connect(box, &QSpinBox::valueChanged, this, &AxesTable::gridChanged);
    return box;
}

void AxesTable::addRow(const Dimension& axis)
{
    const Row row{axis,
                  haloBox(axis, axis.halo.low, "low"),
                  haloBox(axis, axis.halo.high, "high"),
                  new QCheckBox,
                  new QComboBox,
                  new QLineEdit};
    QLabel* name = plainLabel({}, false);
    name->setText(name->fontMetrics().elidedText(qt(axis.key()), Qt::ElideRight, 70));
    name->setToolTip(plainToolTip(fmt::format("{}: {}\n{}", axis.name, summaryOf(axis), join(reasonsFor(axis), "\n"))));
    row.periodic->setObjectName(qt("periodic " + axis.key()));
    row.periodic->setChecked(axis.isPeriodic());
    row.periodic->setToolTip("Whether the axis is periodic");
    connect(row.periodic, &QCheckBox::toggled, this, &AxesTable::gridChanged);
    row.use->setObjectName(qt("use " + axis.key()));
    row.use->addItems({"keep", "average", "FFT"});
    row.use->setCurrentIndex(axis.isHorizontal() ? Average : Keep);
    row.select->setObjectName(qt("select " + axis.key()));
    row.select->setPlaceholderText("all");
    connect(row.select, &QLineEdit::editingFinished, this, &AxesTable::changed);
    connect(row.use, &QComboBox::currentIndexChanged, this, &AxesTable::changed);
    row.use->setToolTip("Keep the axis in the result, average over it, or transform along it");
    row.select->setToolTip(
        "An index (-1), a range (2:10), a coordinate (@-25), a range of them (@0:@3600) or a list (@-8,@-20)");

    const int line = static_cast<int>(m_rows.size()) + 1;
    int column = 0;
    for (QWidget* control : std::initializer_list<QWidget*>{name, row.low, row.high, row.periodic, row.use, row.select})
        m_grid->addWidget(control, line, column++, control == row.periodic ? Qt::AlignCenter : Qt::Alignment());
    m_rows.push_back(row);
}

void AxesTable::fill(Request& request) const
{
    Names halos;
    Names periodic;
    Names averaged;
    Names transformed;
    bool topologyChanged = false;
    for (const Row& row : m_rows) {
        const std::string key = row.axis.key();
        const Halo halo{row.low->value(), row.high->value()};
        if (halo.low >= 0 && halo.high >= 0 && (halo != row.axis.halo || row.axis.haloUnknown))
            halos.push_back(fmt::format("{}={}:{}", key, halo.low, halo.high));
        if (row.periodic->isChecked())
            periodic.push_back(key);
        topologyChanged = topologyChanged || row.periodic->isChecked() != row.axis.isPeriodic();
        // An analysis that transforms nothing averages those axes too, so that it needs no other setting.
        if (row.use->currentIndex() != Keep)
            (row.use->currentIndex() == Transform && requestOption(request.analysis, "along") ? transformed : averaged)
                .push_back(key);
        if (const QString part = row.select->text().trimmed(); !part.isEmpty())
            request.select.emplace_back(key + "=" + part.toStdString());
    }
    request.halo = join(halos, ",");
    request.periodic = topologyChanged ? listOrNone(periodic) : "";
    request.over = requestOption(request.analysis, "over") ? listOrNone(averaged) : "";
    request.along = join(transformed, ",");
    if (m_given)
        std::tie(request.halo, request.periodic) = *m_given;
}

void AxesTable::showRequest(const Request& request, const Dataset& dataset)
{
    const QSignalBlocker quiet(this);
    const Dataset overridden = withOverrides(dataset, request);
    const auto [averaged, transformed] = axisUses(dataset, request);
    for (const Dimension& axis : overridden.axes()) {
        const Row& row = *std::ranges::find(m_rows, axis.key(), [](const Row& each) { return each.axis.key(); });
        row.low->setValue(axis.haloUnknown ? -1 : static_cast<int>(axis.halo.low));
        row.high->setValue(axis.haloUnknown ? -1 : static_cast<int>(axis.halo.high));
        row.periodic->setChecked(axis.isPeriodic());
        row.use->setCurrentIndex(contains(transformed, axis.key()) ? Transform
                                 : contains(averaged, axis.key())  ? Average
                                                                   : Keep);
    }
    for (const AxisChoice& choice : axisChoices(request))
        select(overridden.axisKey(choice.axis), choice.part);
    m_given = {request.halo, request.periodic};
}

void AxesTable::select(const std::string& axis, const std::string& part)
{
    for (const Row& row : m_rows)
        if (row.axis.key() == axis)
            row.select->setText(qt(part));
    emit changed();
}

void AxesTable::averageHorizontally(bool average)
{
    for (const Row& row : m_rows)
        if (row.axis.isHorizontal())
            row.use->setCurrentIndex(average ? Average : Keep);
}

void AxesTable::keepOnly(const Names& axes)
{
    for (const Row& row : m_rows)
        row.use->setCurrentIndex(contains(axes, row.axis.key()) ? Keep : Average);
}

} // namespace halocline
