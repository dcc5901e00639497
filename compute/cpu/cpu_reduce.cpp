#include "compute/cpu/cpu_reduce.h"

#include "compute/cpu/parallel.h"
#include "compute/cpu/row_evaluator.h"
#include "compute/cpu/shared_levels.h"
#include "compute/cpu/split_squares.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace halocline {
namespace {

constexpr Index pointsPerItem = 65536;
constexpr Index longestChain = 4096; ///< Of additions into one total, which bounds its rounding.
constexpr Index fewestItems = 32;
constexpr std::size_t padding = 16; ///< Keeps what one thread writes out of the cache lines of the next.

double identityOf(Reduction reduction)
{
    return reduction == Reduction::Min ? HUGE_VAL : reduction == Reduction::Max ? -HUGE_VAL : 0;
}

double combine(Reduction reduction, double total, double next)
{
    switch (reduction) {
    case Reduction::Sum: return total + next;
    case Reduction::Min: return std::min(total, next);
    case Reduction::Max: return std::max(total, next);
    default: return total;
    }
}

std::vector<RowPlan::Form> formsOf(const std::vector<Reduction>& reductions)
{
    using enum RowPlan::Form;
    std::vector<RowPlan::Form> forms;
    forms.reserve(reductions.size());
    for (const Reduction reduction : reductions)
        forms.push_back(reduction == Reduction::Sum ? Factors : reduction == Reduction::Any ? AnyKind : Doubles);
    return forms;
}

/// An item takes a run of the reduced rows of one cell or, where the row's own axis is kept, of one block of cells.
class Reducer {
public:
    explicit Reducer(const ReduceTask& original)
        : m_task(original.simplified())
        , m_plan(m_task.kernel, m_task.kernel.rowAxis(), formsOf(m_task.reductions))
        , m_keepRow(!m_task.reduced[m_plan.axis])
        , m_kept(m_task.kernel.extents, [&](std::size_t axis) { return axis != m_plan.axis && !m_task.reduced[axis]; })
        , m_reduced(m_task.kernel.extents,
                    [&](std::size_t axis) { return axis != m_plan.axis && m_task.reduced[axis]; })
        , m_cells(m_task.count(false))
        , m_extent(m_task.kernel.extents[m_plan.axis])
        , m_blocks(ceilDiv(m_extent, m_plan.block))
        , m_segments(m_reduced.count() * (m_keepRow ? 1 : m_blocks))
        , m_groups(m_kept.count() * (m_keepRow ? m_blocks : 1))
    {
        const Index least = std::max<Index>(pointsPerItem / m_plan.block, 1);
        m_perItem = m_keepRow ? std::max(least, std::min(m_segments * m_groups / fewestItems, longestChain)) : least;
        m_splits = ceilDiv(m_segments, m_perItem);
        for (std::size_t output = 0; output < m_task.reductions.size(); ++output) {
            const auto& [a, b] = m_plan.outputs[output];
            const auto second = b < 0 ? std::nullopt : std::optional(m_plan.slots[b].kind);
            const bool any = m_task.reductions[output] == Reduction::Any;
            m_folds.push_back(any ? mapFunction(Op::Load, m_plan.slots[a].kind, {})
                                  : foldFunction(m_task.reductions[output], m_keepRow, m_plan.slots[a].kind, second));
        }
        partials.resize(m_splits * std::ssize(m_folds) * m_cells);
        for (int thread = 0; thread < tbb::this_task_arena::max_concurrency(); ++thread)
            m_states.push_back({{m_plan, m_reduced.fastestOr(m_kept.fastestOr(m_plan.axis)), m_keepRow},
                                Shape(m_task.reduced.size() + padding),
                                std::vector<double>(m_folds.size() * maxLanes + padding)});
    }

    /// Leaves the result at the front of `partials`, and allocates nothing.
    void run(const Job& job)
    {
        tbb::parallel_for(tbb::blocked_range<Index>(0, m_groups * m_splits), [&](const auto& range) {
            State& state = m_states[tbb::this_task_arena::current_thread_index()];
            for (Index item = range.begin(); item < range.end() && !job.stop.stop_requested(); ++item)
                (this->*(m_keepRow ? &Reducer::reduceColumns : &Reducer::reduceCell))(state, item / m_splits,
                                                                                      item % m_splits);
        });
        job.throwIfStopped();
        const Index size = std::ssize(m_folds) * m_cells;
        for (Index split = 1; split < m_splits; ++split)
            for (Index i = 0; i < size; ++i)
                partials[i] = combine(m_task.reductions[i / m_cells], partials[i], partials[split * size + i]);
    }

    std::vector<double> partials;

private:
    struct alignas(128) State {
        RowEvaluator rows;
        Shape index;
        std::vector<double> lanes;
    };

    double* partial(Index split, std::size_t output, Index cell)
    {
        return &partials[(split * m_folds.size() + output) * m_cells + cell];
    }

    void reduceCell(State& state, Index cell, Index split)
    {
        for (std::size_t output = 0; output < m_folds.size(); ++output)
            std::fill_n(&state.lanes[output * maxLanes], maxLanes, identityOf(m_task.reductions[output]));
        const Index first = split * m_perItem;
        m_kept.set(state.index, cell);
        m_reduced.set(state.index, first / m_blocks);
        Index begin = first % m_blocks * m_plan.block;
        for (Index segment = first; segment < std::min(first + m_perItem, m_segments); ++segment) {
            if (begin == 0 || segment == first)
                state.rows.seek(state.index);
            state.rows.evaluate(begin, std::min(m_plan.block, m_extent - begin));
            for (std::size_t output = 0; output < m_folds.size(); ++output) {
                RowCall call = state.rows.call(output, &state.lanes[output * maxLanes]);
                if (m_task.reductions[output] == Reduction::Any)
                    call.count = 1;
                m_folds[output](call);
            }
            begin += m_plan.block;
            if (begin >= m_extent) {
                begin = 0;
                m_reduced.advance(state.index);
            }
        }
        for (std::size_t output = 0; output < m_folds.size(); ++output) {
            const double* lanes = &state.lanes[output * maxLanes];
            *partial(split, output, cell) = std::accumulate(lanes + 1, lanes + maxLanes, lanes[0],
                                                            std::bind_front(combine, m_task.reductions[output]));
        }
    }

    void reduceColumns(State& state, Index group, Index split)
    {
        const Index begin = group % m_blocks * m_plan.block;
        const Index count = std::min(m_plan.block, m_extent - begin);
        const Index cell = group / m_blocks * m_extent + begin;
        for (std::size_t output = 0; output < m_folds.size(); ++output)
            std::fill_n(partial(split, output, cell), count, identityOf(m_task.reductions[output]));
        const Index first = split * m_perItem;
        m_kept.set(state.index, group / m_blocks);
        m_reduced.set(state.index, first);
        for (Index segment = first; segment < std::min(first + m_perItem, m_segments); ++segment) {
            state.rows.seek(state.index);
            state.rows.evaluate(begin, count);
            for (std::size_t output = 0; output < m_folds.size(); ++output)
                if (segment == first || m_task.reductions[output] != Reduction::Any)
                    m_folds[output](state.rows.call(output, partial(split, output, cell)));
            m_reduced.advance(state.index);
        }
    }

    ReduceTask m_task;
    RowPlan m_plan;
    bool m_keepRow;
    AxisCounter m_kept;
    AxisCounter m_reduced;
    Index m_cells;
    Index m_extent;
    Index m_blocks;
    Index m_segments;
    Index m_groups;
    Index m_perItem = 1;
    Index m_splits = 1;
    std::vector<RowFunction> m_folds;
    std::vector<State> m_states; ///< One for each thread.
};

} // namespace

std::vector<double> reduceOnCpu(const ReduceTask& task, const Job& job)
{
    const SplitSquares split(task.simplified());
    std::vector<double> cells = reduceSharingLevels(split.task(), [&](const ReduceTask& part) {
        Reducer reducer(part);
        reducer.run(job);
        reducer.partials.resize(part.reductions.size() * part.count(false));
        return std::move(reducer.partials);
    });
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
