#include "widgets/panels/peak_list.h"

#include "widgets/plot/qt_text.h"

#include <QHeaderView>

namespace halocline {
namespace {

constexpr Index mostListedPeaks = 200;

QString cellText(const Variable& column, double value)
{
    if (std::isnan(value))
        return {};
    if (!column.labels.empty())
        return qt(column.labels[static_cast<std::size_t>(value)]);
    const bool isWhole = std::abs(value) < 1e12 && value == std::round(value);
    return QString::number(value, isWhole ? 'f' : 'g', isWhole ? 0 : 4);
}

Shape listedRows(const Dataset& table)
{
    const Values p = table.at(Statistic::P).values();
    Shape rows = indicesIn({0, std::ssize(p)});
    std::erase_if(rows, [&](Index row) { return std::isnan(p[row]); });
    if (!table.variables[0].dims[0].labels.empty())
        std::ranges::stable_sort(rows, {}, [&](Index row) { return p[row]; });
    rows.resize(std::min(std::ssize(rows), mostListedPeaks));
    return rows;
}

} // namespace

PeakList::PeakList(const QString& name)
{
    setObjectName(name);
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    verticalHeader()->setDefaultSectionSize(20);
    horizontalHeader()->setResizeContentsPrecision(20);
    connect(this, &QTableWidget::currentCellChanged, this, [this](int row) {
        if (row >= 0)
            emit voxelChosen(m_voxels.at(row));
    });
}

void PeakList::setTable(const Dataset& table)
{
    const QSignalBlocker quiet(this);
    clear();
    const auto rows = table.variables.empty() ? std::vector<Index>() : listedRows(table);
    setRowCount(static_cast<int>(rows.size()));
    setColumnCount(static_cast<int>(std::ranges::count(table.variables, false, &Variable::auxiliary)));
    m_voxels.clear();
    for (int column = 0; const Variable& variable : table.variables) {
        const Values values = variable.values();
        if (!variable.auxiliary)
            setHorizontalHeaderItem(column, new QTableWidgetItem(qt(variable.name)));
        for (int row = 0; row < rowCount(); ++row) {
            if (variable.auxiliary)
                m_voxels.push_back(static_cast<Index>(values[rows[row]]));
            else
                setItem(row, column, new QTableWidgetItem(cellText(variable, values[rows[row]])));
            if (column == 0 && !variable.dims[0].labels.empty())
                setVerticalHeaderItem(row, new QTableWidgetItem(qt(variable.dims[0].labels[rows[row]])));
        }
        ++column;
    }
    resizeColumnsToContents();
}

} // namespace halocline
