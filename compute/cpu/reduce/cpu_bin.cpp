#include "compute/cpu/reduce/cpu_bin.h"

#include "compute/cpu/parallel.h"
#include "compute/cpu/rows/row_evaluator.h"

#include <atomic>

namespace halocline {
namespace {

constexpr Index binnedPerItem = 65536;

void addRow(const RowEvaluator& row, Index count, Index values, std::int64_t* words, Index cellStride)
{
    const auto* bins = static_cast<const double*>(row.output(0));
    for (Index value = 0; value < values; ++value) {
        const auto* numbers = static_cast<const double*>(row.output(value + 1));
        for (Index i = 0; i < count; ++i) {
            if (std::isnan(bins[i]))
                continue;
            std::int64_t* const sum = words + i * cellStride + (static_cast<Index>(bins[i]) * values + value) * 2;
            const auto high = static_cast<std::int64_t>(numbers[i] * BinTask::unit);
            sum[0] += high;
            sum[1]
                += static_cast<std::int64_t>((numbers[i] * BinTask::unit - static_cast<double>(high)) * BinTask::unit);
        }
    }
}

} // namespace

std::vector<std::int64_t> binOnCpu(const BinTask& task, const Job& job)
{
    const Kernel& kernel = task.kernel;
    const RowPlan plan(kernel, kernel.rowAxis(), std::vector(kernel.program->outputs.size(), RowPlan::Form::Doubles));
    const AxisCounter kept(kernel.extents, [&](std::size_t axis) { return axis != plan.axis && !task.reduced[axis]; });
    const AxisCounter reduced(kernel.extents,
                              [&](std::size_t axis) { return axis != plan.axis && task.reduced[axis]; });
    const Index width = kernel.extents[plan.axis];
    const Index cellStride = task.reduced[plan.axis] ? 0 : task.wordsPerCell();
    const Index groupWords = task.wordsPerCell() * (cellStride == 0 ? 1 : width);
    const Index rowsPerItem = ceilDiv(std::max(binnedPerItem, groupWords), width);
    const Index splits = ceilDiv(reduced.count(), rowsPerItem);

    std::vector<std::int64_t> sums(task.cells() * task.wordsPerCell());
    const auto makeState = [&] {
        return std::tuple(RowEvaluator(plan, reduced.fastestOr(plan.axis)), Shape(kernel.extents.size()),
                          std::vector<std::int64_t>(groupWords));
    };
    forEachItem(kept.count() * splits, job, makeState, [&](auto& state, Index item) {
        auto& [rows, index, own] = state;
        kept.set(index, item / splits);
        for (Index row = item % splits * rowsPerItem;
             row < std::min(reduced.count(), (item % splits + 1) * rowsPerItem); ++row) {
            reduced.set(index, row);
            rows.seek(index);
            for (Index begin = 0; begin < width; begin += plan.block) {
                rows.evaluate(begin, std::min(plan.block, width - begin));
                addRow(rows, std::min(plan.block, width - begin), std::ssize(plan.outputs) - 1,
                       &own[begin * cellStride], cellStride);
            }
        }
        for (Index word = 0; word < groupWords; ++word)
            if (own[word] != 0)
                std::atomic_ref(sums[item / splits * groupWords + word]) += std::exchange(own[word], 0);
    });
    return sums;
}

} // namespace halocline
