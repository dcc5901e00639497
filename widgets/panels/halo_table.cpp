#include "widgets/panels/halo_table.h"

#include "compute/field/description.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/fold_button.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QSpinBox>

namespace halocline {

std::optional<Halo> HaloTable::Row::typedHalo() const
{
    const Halo halo{low->value(), high->value()};
    return halo.low >= 0 && halo.high >= 0 && (halo != axis.halo || axis.haloUnknown) ? std::optional(halo)
                                                                                      : std::nullopt;
}

std::string HaloTable::Row::identity() const
{
    return fmt::format("{} {} {} {}", axis.key(), axis.size, axis.halo.low, axis.halo.high);
}

void HaloTable::Row::show(const Dimension& shown) const
{
    low->setValue(shown.haloUnknown ? -1 : static_cast<int>(shown.halo.low));
    high->setValue(shown.haloUnknown ? -1 : static_cast<int>(shown.halo.high));
    periodic->setChecked(shown.isPeriodic());
}

HaloTable::HaloTable()
    : m_fold(foldButton("halos", "Halos and wrapping", "Stored cells that are no part of the field, and periodic axes"))
    , m_body(new QWidget)
    , m_grid(new QGridLayout)
    , m_reasons(reasonLabel("gridReasons"))
{
    m_grid->setSpacing(3);
    m_grid->setColumnMinimumWidth(0, 34);
    m_grid->setColumnStretch(4, 1);
    auto* body = new QVBoxLayout(m_body);
    body->setContentsMargins({});
    body->setSpacing(2);
    body->addLayout(m_grid);
    body->addWidget(m_reasons);
    (new QVBoxLayout(this))->setContentsMargins({});
    layout()->setSpacing(2);
    layout()->addWidget(m_fold);
    layout()->addWidget(m_body);
    m_body->hide();
    connect(m_fold, &QToolButton::toggled, m_body, &QWidget::setVisible);
    nameAsOption(*m_fold, "halo", "Halo");
    nameAsOption(*m_fold, "periodic", "Wraps");
}

void HaloTable::setDataset(const Dataset& dataset)
{
    const QSignalBlocker quiet(this);
    while (const std::unique_ptr<QLayoutItem> item{m_grid->takeAt(0)})
        delete item->widget();
    m_rows.clear();
    for (const Dimension& axis : dataset.axes())
        addRow(axis);
    m_given.reset();
    // Only the user can know the halo of a bare array.
    const auto needsUser = [](const Row& row) {
        return row.axis.haloUnknown || (row.axis.isSpatial() && !row.axis.isNamed && !row.axis.why.halo);
    };
    m_fold->setChecked(!dataset.geometry && std::ranges::any_of(m_rows, needsUser));
    showReasons(dataset);
}

QSpinBox* HaloTable::haloBox(const Dimension& axis, const char* side)
{
    auto* box = new QSpinBox;
    box->setObjectName(qt(fmt::format("halo {} {}", side, axis.key())));
    box->setRange(axis.haloUnknown ? -1 : 0, 999);
    box->setSpecialValueText(axis.haloUnknown ? "?" : "");
    box->setPrefix(QString(side) + " ");
    box->setToolTip(QString("Stored cells to drop at the %1 end").arg(side));
    connect(box, &QSpinBox::valueChanged, this, &HaloTable::noteEdit);
    return box;
}

void HaloTable::addRow(const Dimension& axis)
{
    const Row& row = m_rows.emplace_back(axis, haloBox(axis, "low"), haloBox(axis, "high"), new QCheckBox("wraps"));
    row.show(axis);
    row.periodic->setObjectName(qt("periodic " + axis.key()));
    row.periodic->setToolTip("Whether the axis is periodic");
    connect(row.periodic, &QCheckBox::toggled, this, &HaloTable::noteEdit);
    QLabel* name = plainLabel({}, false);
    name->setText(qt(axis.key()));
    for (int column = 0; QWidget* control : std::initializer_list<QWidget*>{name, row.low, row.high, row.periodic}) {
        m_grid->addWidget(control, static_cast<int>(m_rows.size()), column++);
        control->setVisible(axis.isSpatial() && axis.size > 1);
    }
}

void HaloTable::noteEdit()
{
    m_given.reset();
    emit changed();
}

void HaloTable::showReasons(const Dataset& overridden)
{
    std::map<std::string, Names> axesByReason;
    Names halos;
    Names wrapping;
    for (const Dimension& axis : overridden.axes()) {
        if (!axis.isSpatial() || axis.size == 1)
            continue;
        for (const std::string& reason : reasonsFor({.role = axis.role,
                                                     .size = axis.size,
                                                     .haloUnknown = axis.haloUnknown,
                                                     .why = {.halo = axis.why.halo, .topology = axis.why.topology}}))
            axesByReason[reason].push_back(axis.key());
        if (axis.halo != Halo())
            addOnce(halos, std::to_string(std::max(axis.halo.low, axis.halo.high)));
        if (axis.isPeriodic())
            wrapping.push_back(axis.key());
    }
    Names lines;
    for (const auto& [reason, axes] : axesByReason)
        lines.push_back(fmt::format("{} {}", join(axes), reason));
    m_reasons->setText(qt(join(lines, "\n")));
    m_fold->setText(qt((halos.empty() ? "No halo" : "Halo " + join(halos))
                       + (wrapping.empty() ? "; no axis wraps" : "; wraps along " + join(wrapping))));
}

void HaloTable::fill(Request& request) const
{
    Names halos;
    Names periodic;
    bool topologyChanged = false;
    for (const Row& row : m_rows) {
        if (const std::optional<Halo> halo = row.typedHalo())
            halos.push_back(fmt::format("{}={}:{}", row.axis.key(), halo->low, halo->high));
        if (row.periodic->isChecked())
            periodic.push_back(row.axis.key());
        topologyChanged = topologyChanged || row.periodic->isChecked() != row.axis.isPeriodic();
    }
    request.halo = m_given ? m_given->first : join(halos, ",");
    const std::string wrapping = periodic.empty() ? "none" : join(periodic, ",");
    request.periodic = m_given ? m_given->second : (topologyChanged ? wrapping : "");
}

void HaloTable::showRequest(const Request& request, const Dataset& overridden)
{
    const QSignalBlocker quiet(this);
    for (const Dimension& axis : overridden.axes())
        std::ranges::find(m_rows, axis.key(), [](const Row& row) { return row.axis.key(); })->show(axis);
    m_given = {request.halo.text(), request.periodic.text()};
}

FigureSettings HaloTable::state() const
{
    FigureSettings state;
    std::string whole;
    for (const Row& row : m_rows) {
        whole += row.identity();
        if (row.typedHalo() || row.periodic->isChecked() != row.axis.isPeriodic())
            state[row.identity()]
                = fmt::format("{} {} {:d}", row.low->value(), row.high->value(), row.periodic->isChecked());
    }
    if (m_given)
        state.insert({{"halo of " + whole, m_given->first}, {"periodic of " + whole, m_given->second}});
    return state;
}

void HaloTable::restore(const FigureSettings& state)
{
    const QSignalBlocker quiet(this);
    std::string whole;
    for (const Row& row : m_rows) {
        whole += row.identity();
        row.show(row.axis);
        if (!state.contains(row.identity()))
            continue;
        const QStringList numbers = qt(state.at(row.identity())).split(' ');
        row.low->setValue(numbers[0].toInt());
        row.high->setValue(numbers[1].toInt());
        row.periodic->setChecked(numbers[2] == "1");
    }
    m_given.reset();
    if (state.contains("halo of " + whole))
        m_given = {state.at("halo of " + whole), state.at("periodic of " + whole)};
}

} // namespace halocline
