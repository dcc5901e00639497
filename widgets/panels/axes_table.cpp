#include "widgets/panels/axes_table.h"

#include "compute/field/description.h"
#include "compute/field/label.h"
#include "widgets/panels/control_names.h"
#include "widgets/panels/fold_button.h"
#include "widgets/panels/range_slider.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>

namespace halocline {
namespace {

enum AxisUse { Keep, Average, Transform };

AxisUse usualUse(const Dimension& axis)
{
    return axis.isHorizontal() ? Average : Keep;
}

/// Such as the corners of cells are not.
bool isOfFields(const Dataset& dataset, const Dimension& axis)
{
    return std::ranges::any_of(dataset.variables, [&](const Variable& field) {
        return !field.auxiliary && std::ranges::count(field.dims, axis.key(), &Dimension::key) > 0;
    });
}

std::string partOf(Range chosen, Index points)
{
    if (chosen.size() == points)
        return {};
    // The last stays the last while a file grows.
    if (chosen.size() == 1)
        return chosen.end == points ? "-1" : std::to_string(chosen.begin);
    return fmt::format("{}:{}", chosen.begin, chosen.end == points ? "" : std::to_string(chosen.end));
}

std::string coordinatesOf(const Dimension& axis, Range chosen)
{
    const double first = axis.node(chosen.begin);
    const double last = axis.node(chosen.end - 1);
    // "0° to 1°W" would not read as the whole way round.
    const bool passesDateLine = axis.metric == Metric::Longitude && std::max(first, last) > 180;
    const auto textOf = [&](double node) { return passesDateLine ? axis.format(node) : typesetCoordinate(axis, node); };
    return chosen.size() == 1 ? textOf(first) : fmt::format("{} to {}", textOf(first), textOf(last));
}

} // namespace

AxesTable::AxesTable()
    : m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins({});
    m_grid->setHorizontalSpacing(4);
    m_grid->setVerticalSpacing(0);
    m_grid->setColumnStretch(2, 1);
    nameAsOption(*this, "select", "Select");
}

void AxesTable::setDataset(const Dataset& dataset)
{
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    m_rows.clear();
    for (const Dimension& axis : dataset.axes())
        addRow(axis, axis.size > 1 && isOfFields(dataset, axis));
    const auto first = std::ranges::find_if(m_rows, &Row::isShown);
    setFocusProxy(first == m_rows.end() ? nullptr : first->slider);
}

void AxesTable::addRow(const Dimension& axis, bool isShown)
{
    const QString key = qt(axis.key());
    const Row& row = m_rows.emplace_back(axis, isShown, new QComboBox, new RangeSlider, new QLineEdit,
                                         reasonLabel("span " + key, false));
    QLabel* name = plainLabel({}, false);
    name->setText(name->fontMetrics().elidedText(key, Qt::ElideRight, 70));
    name->setToolTip(plainToolTip(fmt::format("{}: {}\n{}", axis.name, summaryOf(axis), join(reasonsFor(axis), "\n"))));
    row.use->setObjectName("use " + key);
    row.use->addItems({"keep", "average", "FFT"});
    row.use->setCurrentIndex(usualUse(axis));
    row.use->setToolTip("Keep the axis in the result, average over it, or transform along it");
    row.slider->setObjectName("range " + key);
    row.select->setObjectName("select " + key);
    row.select->setPlaceholderText("all");
    row.select->setFixedWidth(58);
    row.select->setToolTip(
        "An index (-1), a range (2:10), a coordinate (@-25), a range of them (@0:@3600) or a list (@-8,@-20)");
    row.span->setAlignment(Qt::AlignRight | Qt::AlignTop);
    row.span->setContentsMargins(0, 0, 0, 3);

    const int line = 2 * static_cast<int>(m_rows.size());
    for (int column = 0; QWidget* control : std::initializer_list<QWidget*>{name, row.use, row.slider, row.select}) {
        m_grid->addWidget(control, line, column++);
        control->setVisible(isShown && (control != row.use || m_showsUses));
    }
    m_grid->addWidget(row.span, line + 1, 0, 1, 4);
    row.span->setVisible(isShown);
    connectRow(m_rows.size() - 1);
}

void AxesTable::connectRow(std::size_t index)
{
    const Row& row = m_rows[index];
    connect(row.select, &QLineEdit::editingFinished, this, &AxesTable::changed);
    connect(row.select, &QLineEdit::textChanged, this, [edit = row.select](const QString& text) {
        markFault(*edit, text.trimmed().isEmpty() ? "" : Setting<AxisChoices>("x=" + text.toStdString()).fault());
    });
    connect(row.use, &QComboBox::currentIndexChanged, this, &AxesTable::changed);
    connect(row.slider, &RangeSlider::moved, this, [this, index](Range chosen) {
        select(m_rows[index].axis.key(), partOf(chosen, m_rows[index].axis.interiorSize()));
    });
}

void AxesTable::suit(Analysis analysis)
{
    const QSignalBlocker quiet(this);
    const bool transforms = requestOption(analysis, "along") != nullptr;
    m_showsUses = transforms || requestOption(analysis, "over");
    for (const Row& row : m_rows)
        row.use->setVisible(row.isShown && m_showsUses);
    const auto isX = [](const Row& row) { return row.isShown && row.axis.role == Role::X; };
    const auto x = std::ranges::find_if(m_rows, isX);
    const auto isTransformed = [](const Row& row) { return row.use->currentIndex() == Transform; };
    // The other tabs average such an axis, so this changes none of their results.
    if (transforms && x != m_rows.end() && x->use->currentIndex() == Average
        && std::ranges::none_of(m_rows, isTransformed))
        x->use->setCurrentIndex(Transform);
}

void AxesTable::showSpans(const std::map<std::string, AxisSpan>& spans)
{
    for (Row& row : m_rows) {
        const auto found = spans.find(row.axis.key());
        if (found == spans.end())
            continue;
        const auto& [axis, chosen] = found->second;
        row.axis.halo = {};
        row.axis.size = axis.size;
        row.slider->show(axis.size, chosen.value_or(Range{0, axis.size}));
        row.slider->setEnabled(chosen || !row.select->text().isEmpty());
        row.span->setText(chosen ? qt(coordinatesOf(axis, *chosen)) : " ");
    }
}

void AxesTable::fill(Request& request) const
{
    Names averaged;
    Names transformed;
    for (const Row& row : m_rows) {
        const std::string key = row.axis.key();
        // An analysis that transforms nothing averages those axes too, so that it needs no other setting.
        if (row.use->currentIndex() != Keep)
            (row.use->currentIndex() == Transform && requestOption(request.analysis, "along") ? transformed : averaged)
                .push_back(key);
        if (const std::string part = selected(key); !part.empty())
            request.select.emplace_back(join({key, part}, "="));
    }
    if (requestOption(request.analysis, "over"))
        request.over = averaged.empty() ? "none" : join(averaged, ",");
    request.along = join(transformed, ",");
}

void AxesTable::showRequest(const Request& request, const Dataset& dataset)
{
    const QSignalBlocker quiet(this);
    const auto [averaged, transformed] = axisUses(dataset, request);
    for (const Row& row : m_rows) {
        const AxisUse use = contains(averaged, row.axis.key()) ? Average : Keep;
        row.use->setCurrentIndex(contains(transformed, row.axis.key()) ? Transform : use);
    }
    const Dataset overridden = withOverrides(dataset, request);
    for (const AxisChoice& choice : axisChoices(request))
        select(overridden.axisKey(choice.axis), choice.part);
}

void AxesTable::select(const std::string& axis, const std::string& part)
{
    for (const Row& row : m_rows)
        if (row.axis.key() == axis)
            row.select->setText(qt(part));
    emit changed();
}

std::string AxesTable::selected(const std::string& axis) const
{
    const auto row = std::ranges::find(m_rows, axis, [](const Row& each) { return each.axis.key(); });
    return row == m_rows.end() ? "" : row->select->text().trimmed().toStdString();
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

FigureSettings AxesTable::state() const
{
    FigureSettings state;
    for (const Row& row : m_rows) {
        state["use " + row.axis.key()] = row.use->currentText().toStdString();
        state["select " + row.axis.key()] = selected(row.axis.key());
    }
    return state;
}

void AxesTable::restore(const FigureSettings& state)
{
    const QSignalBlocker quiet(this);
    for (const Row& row : m_rows) {
        const int use = row.use->findText(qt(setting(state, "use " + row.axis.key())));
        row.use->setCurrentIndex(use < 0 ? usualUse(row.axis) : use);
        row.select->setText(row.isShown ? qt(setting(state, "select " + row.axis.key())) : "");
    }
}

} // namespace halocline
