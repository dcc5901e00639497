#include "compute/cpu/reduce/long_rows.h"

#include "compute/cpu/reduce/folds.h"

#include <algorithm>
#include <deque>

namespace halocline {
namespace {

constexpr Index longRow = 512;
/// With fewer of the long rows, adding up their cells would cost what they save.
constexpr Index fewestLongRows = 16;

bool rowsFollowEachOther(const Operand& operand, std::size_t row)
{
    const auto& [outer, inner] = std::tie(operand.walks[row - 1].runs(), operand.walks[row].runs());
    return outer.size() == 1 && inner.size() == 1 && outer[0].step == inner[0].step * inner[0].count;
}

bool hasOneRow(const Operand& operand, std::size_t row)
{
    return std::ranges::all_of(std::span(operand.walks).first(row), &Walk::isConstant);
}

/// How many rows to join: 1 if they cannot be.
Index rowsToJoin(const ReduceTask& task)
{
    const std::size_t row = task.reduced.size() - 1;
    const auto joins = [&](const Operand& each) { return rowsFollowEachOther(each, row) || hasOneRow(each, row); };
    if (row == 0 || task.reduced[row] || !task.reduced[row - 1] || !std::ranges::all_of(task.kernel.operands, joins))
        return 1;
    Index count = std::max<Index>(std::min(longRow / task.kernel.extents[row], task.count(true) / fewestLongRows), 1);
    while (task.kernel.extents[row - 1] % count != 0)
        --count;
    return count;
}

std::vector<double> repeatedRow(const Operand& operand, Index times)
{
    const std::vector<Index> offsets = combinedOffsets({Walk(times, 0, 0), operand.walks.back()});
    std::vector<double> values(offsets.size());
    std::ranges::transform(offsets, values.begin(), [&](Index offset) {
        return operand.single ? static_cast<const float*>(operand.data)[offset]
                              : static_cast<const double*>(operand.data)[offset];
    });
    return values;
}

/// `repeats` receives the rows that the new task reads in place of its own.
ReduceTask withJoinedRows(ReduceTask task, Index count, std::deque<std::vector<double>>& repeats)
{
    const std::size_t row = task.reduced.size() - 1;
    const Index length = task.kernel.extents[row] *= count;
    const Index rows = task.kernel.extents[row - 1] /= count;
    for (Operand& operand : task.kernel.operands) {
        Index step = operand.walks[row].runs()[0].step;
        if (!rowsFollowEachOther(operand, row)) {
            operand.data = repeats.emplace_back(repeatedRow(operand, count)).data();
            operand.single = false;
            step = 1;
        }
        operand.walks[row - 1] = Walk(rows, 0, operand.walks[row - 1].runs()[0].step * count);
        operand.walks[row] = Walk(length, 0, step);
    }
    return task;
}

} // namespace

std::vector<double> reduceInLongRows(const ReduceTask& task, const PlainReduce& reduce)
{
    const Index count = rowsToJoin(task);
    if (count == 1)
        return reduce(task);
    std::deque<std::vector<double>> repeats;
    const std::vector<double> parts = reduce(withJoinedRows(task, count, repeats));
    const Index length = task.kernel.extents.back();
    std::vector<double> cells(parts.size() / count);
    for (Index cell = 0; cell < std::ssize(cells); ++cell) {
        const Reduction reduction = task.reductions[cell / task.count(false)];
        const double* const first = &parts[cell / length * length * count + cell % length];
        cells[cell] = *first;
        for (Index part = 1; part < count; ++part)
            cells[cell] = combineTotals(reduction, cells[cell], first[part * length]);
    }
    return cells;
}

} // namespace halocline
