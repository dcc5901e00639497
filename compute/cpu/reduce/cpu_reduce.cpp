#include "compute/cpu/reduce/cpu_reduce.h"

#include "compute/cpu/aligned.h"
#include "compute/cpu/parallel.h"
#include "compute/cpu/reduce/folds.h"
#include "compute/cpu/reduce/long_rows.h"
#include "compute/cpu/reduce/row_runs.h"
#include "compute/cpu/reduce/split_squares.h"
#include "compute/cpu/rows/row_evaluator.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace halocline {
namespace {

constexpr Index pointsPerItem = 65536;
constexpr Index longestChain = 4096; ///< Of additions into one total, which bounds its rounding.
constexpr Index fewestItems = 32;
constexpr Index mostCellsAtOnce = 32;
constexpr std::size_t padding = 16; ///< Keeps what one thread writes out of the cache lines of the next.

double identityOf(Reduction reduction)
{
    return reduction == Reduction::Min ? HUGE_VAL : reduction == Reduction::Max ? -HUGE_VAL : 0;
}

double combineLanes(Reduction reduction, const double* lanes)
{
    static_assert(maxLanes == 8);
    if (reduction == Reduction::Sum)
        return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
    return std::accumulate(lanes + 1, lanes + maxLanes, lanes[0], std::bind_front(combineTotals, reduction));
}

/// An item takes some of the reduced rows of one cell or, where the row's own axis is kept, of one block of cells.
class Reducer {
public:
    explicit Reducer(const ReduceTask& original)
        : m_task(original.simplified())
        , m_folds(m_task)
        , m_plan(m_folds.plan())
        , m_keepRow(!m_task.reduced[m_plan.axis])
        , m_kept(m_task.kernel.extents, [&](std::size_t axis) { return axis != m_plan.axis && !m_task.reduced[axis]; })
        , m_reduced(m_task.kernel.extents,
                    [&](std::size_t axis) { return axis != m_plan.axis && m_task.reduced[axis]; })
        , m_cells(m_task.count(false))
        , m_extent(m_task.kernel.extents[m_plan.axis])
        , m_blocks(ceilDiv(m_extent, m_plan.block))
        , m_segments(m_reduced.count() * (m_keepRow ? 1 : m_blocks))
        , m_groups(m_kept.count() * (m_keepRow ? m_blocks : 1))
        , m_cellsAreRows(!m_keepRow && m_segments == 1 && std::ranges::count(m_task.reductions, Reduction::Any) == 0)
        , m_runAxis((m_cellsAreRows ? m_kept : m_reduced).fastestOr(m_plan.axis))
        , m_states(makeStates())
        , m_runs(m_folds, m_states[0].rows, m_runAxis, m_runAxis != m_plan.axis && (m_keepRow || m_blocks == 1))
    {
        const Index least = std::max<Index>(pointsPerItem / m_plan.block, 1);
        m_perItem = m_keepRow ? std::max(least, std::min(m_segments * m_groups / fewestItems, longestChain)) : least;
        m_splits = ceilDiv(m_segments, m_perItem);
        m_identities.resize(m_folds.totals() * maxLanes);
        for (const Folds::Call& call : m_folds.calls())
            std::fill_n(&m_identities[call.firstTotal * maxLanes], maxLanes, identityOf(call.reduction));
        partials.resize(m_splits * std::ssize(m_task.reductions) * m_cells);
    }

    /// Leaves the result at the front of `partials`, and allocates nothing.
    void run(const Job& job)
    {
        tbb::parallel_for(tbb::blocked_range<Index>(0, m_groups * m_splits), [&](const auto& range) {
            State& state = m_states[tbb::this_task_arena::current_thread_index()];
            if (m_cellsAreRows && m_runs.longest() > 1)
                reduceRowCells(state, {range.begin(), range.end()}, job);
            else
                reduceItems(state, {range.begin(), range.end()}, job);
        });
        job.throwIfStopped();
        for (Index split = 1; split < m_splits; ++split)
            for (std::size_t output = 0; output < m_task.reductions.size(); ++output)
                std::transform(partial(0, output, 0), partial(0, output, 0) + m_cells, partial(split, output, 0),
                               partial(0, output, 0), std::bind_front(combineTotals, m_task.reductions[output]));
    }

    std::vector<double> partials;

private:
    struct alignas(128) State {
        RowEvaluator rows;
        Shape index;
        AlignedVector<double> totals; ///< Each has `maxLanes` partial results or, where rows are kept, a row.
    };

    [[nodiscard]] std::vector<State> makeStates() const
    {
        const Index cells = m_cellsAreRows ? mostCellsAtOnce : 1;
        const std::size_t totals = m_folds.totals() * (m_keepRow ? paddedLength(m_plan.block) : maxLanes * cells);
        std::vector<State> states;
        for (int thread = 0; thread < tbb::this_task_arena::max_concurrency(); ++thread)
            states.push_back({{m_plan, m_reduced.fastestOr(m_kept.fastestOr(m_plan.axis)), m_keepRow},
                              Shape(m_task.reduced.size() + padding),
                              AlignedVector<double>(totals + padding)});
        return states;
    }

    /// How many of the segments that are left can be folded as one run, from the row that the index is at.
    [[nodiscard]] Index runAt(const Shape& index, Index left) const
    {
        return m_runs.longest() == 1
                   ? 1
                   : std::min({m_runs.longest(), left, m_task.kernel.extents[m_runAxis] - index[m_runAxis]});
    }

    void passRows(Shape& index, Index rows) const
    {
        index[m_runAxis] += rows - 1;
        m_reduced.advance(index);
    }

    double* partial(Index split, std::size_t output, Index cell)
    {
        return &partials[(split * m_task.reductions.size() + output) * m_cells + cell];
    }

    void reduceItems(State& state, Range items, const Job& job)
    {
        auto [group, split] = std::div(items.begin, m_splits);
        m_kept.set(state.index, m_keepRow ? 0 : group);
        for (Index left = items.size(); left > 0 && !job.stop.stop_requested(); --left) {
            m_keepRow ? reduceColumns(state, group, split) : reduceCell(state, group, split);
            if (++split == m_splits) {
                split = 0;
                ++group;
                m_kept.advance(state.index);
            }
        }
    }

    /// Where a cell is a single row, a run goes over neighbouring cells, so that short rows share one seek.
    void reduceRowCells(State& state, Range cells, const Job& job)
    {
        const Index stride = std::ssize(m_identities);
        for (Index cell = cells.begin, count = 0; cell < cells.end && !job.stop.stop_requested(); cell += count) {
            m_kept.set(state.index, cell);
            count = runAt(state.index, std::min(mostCellsAtOnce, cells.end - cell));
            for (Index i = 0; i < count; ++i)
                clearLanes(&state.totals[i * stride]);
            state.rows.seek(state.index);
            state.rows.evaluate(0, m_extent);
            for (std::size_t index = 0; const Folds::Call& fold : m_folds.calls())
                m_runs.foldSeveral(state.rows, index++, count, &state.totals[fold.firstTotal * maxLanes], stride);
            for (Index i = 0; i < count; ++i)
                storeCell(&state.totals[i * stride], cell + i, 0);
        }
    }

    void clearLanes(double* totals) const
    {
        for (std::size_t lane = 0; lane < m_identities.size(); lane += maxLanes)
            std::memcpy(totals + lane, &m_identities[lane], maxLanes * sizeof(double));
    }

    void storeCell(const double* totals, Index cell, Index split)
    {
        for (std::size_t output = 0; output < m_task.reductions.size(); ++output)
            *partial(split, output, cell)
                = combineLanes(m_task.reductions[output], totals + m_folds.totalOf(output) * maxLanes);
    }

    /// The kept part of the index is that of the cell already. Where cells are small, a division would cost as much
    /// as their sums.
    void reduceCell(State& state, Index cell, Index split)
    {
        clearLanes(state.totals.data());
        const Index first = split * m_perItem;
        const auto [row, block] = first == 0 ? std::ldiv_t() : std::div(first, m_blocks);
        m_reduced.set(state.index, row);
        Index begin = block * m_plan.block;
        const Index last = std::min(first + m_perItem, m_segments);
        for (Index segment = first, rows = 1; segment < last; segment += rows) {
            rows = runAt(state.index, last - segment);
            if (begin == 0 || segment == first)
                state.rows.seek(state.index);
            state.rows.evaluate(begin, std::min(m_plan.block, m_extent - begin));
            for (std::size_t index = 0; const Folds::Call& fold : m_folds.calls()) {
                if (fold.reduction != Reduction::Any)
                    m_runs.fold(state.rows, index, rows, &state.totals[fold.firstTotal * maxLanes]);
                else if (segment == first)
                    state.totals[fold.firstTotal * maxLanes] = state.rows.value(index, 0);
                ++index;
            }
            begin += m_plan.block;
            if (begin >= m_extent) {
                begin = 0;
                passRows(state.index, rows);
            }
        }
        storeCell(state.totals.data(), cell, split);
    }

    void reduceColumns(State& state, Index group, Index split)
    {
        const Index begin = group % m_blocks * m_plan.block;
        const Index count = std::min(m_plan.block, m_extent - begin);
        const Index cell = group / m_blocks * m_extent + begin;
        const auto totalAt = [&](std::size_t total) { return &state.totals[total * paddedLength(count)]; };
        for (std::size_t total = 0; total < m_folds.totals(); ++total)
            std::fill_n(totalAt(total), count, m_identities[total * maxLanes]);
        const Index first = split * m_perItem;
        const Index last = std::min(first + m_perItem, m_segments);
        m_kept.set(state.index, group / m_blocks);
        m_reduced.set(state.index, first);
        for (Index segment = first, rows = 1; segment < last; segment += rows) {
            rows = runAt(state.index, last - segment);
            state.rows.seek(state.index);
            state.rows.evaluate(begin, count);
            for (std::size_t index = 0; const Folds::Call& fold : m_folds.calls()) {
                const bool isAny = fold.reduction == Reduction::Any;
                if (!isAny || segment == first)
                    m_runs.fold(state.rows, index, isAny ? 1 : rows, totalAt(fold.firstTotal));
                ++index;
            }
            passRows(state.index, rows);
        }
        for (std::size_t output = 0; output < m_task.reductions.size(); ++output)
            std::copy_n(totalAt(m_folds.totalOf(output)), count, partial(split, output, cell));
    }

    ReduceTask m_task;
    Folds m_folds;
    const RowPlan& m_plan;
    bool m_keepRow;
    AxisCounter m_kept;
    AxisCounter m_reduced;
    Index m_cells;
    Index m_extent;
    Index m_blocks;
    Index m_segments;
    Index m_groups;
    bool m_cellsAreRows;
    std::size_t m_runAxis;
    std::vector<State> m_states; ///< One for each thread.
    RowRuns m_runs;
    Index m_perItem = 1;
    Index m_splits = 1;
    std::vector<double> m_identities; ///< What each lane of each total starts from.
};

} // namespace

std::vector<double> reduceOnCpu(const ReduceTask& task, const Job& job)
{
    const SplitSquares split(task.simplified());
    const auto reducePlainly = [&](const ReduceTask& part) {
        Reducer reducer(part);
        reducer.run(job);
        reducer.partials.resize(part.reductions.size() * part.count(false));
        return std::move(reducer.partials);
    };
    std::vector<double> cells = reduceSharingLevels(
        split.task(), [&](const ReduceTask& part) { return reduceInLongRows(part, reducePlainly); });
    split.rejoin(cells);
    cells.resize(task.reductions.size() * task.count(false));
    return cells;
}

Device::Replay prepareOnCpu(const ReduceTask& task)
{
    return [reducer = std::make_shared<Reducer>(task)](std::span<double> out, const Job& job) {
        reducer->run(job);
        std::copy_n(reducer->partials.begin(), out.size(), out.begin());
    };
}

} // namespace halocline
