#include "compute/cpu/cpu_fourier.h"
#include "compute/cpu/parallel.h"
#include "compute/cpu/power_accumulator.h"
#include "compute/cpu/row_evaluator.h"

namespace halocline {
namespace {

using Axis = PowerTask::Axis;

constexpr Index tileBytes = Index{256} << 10;
constexpr Index rowsPerTransposition = 16;
constexpr Index fewestItems = 32;
/// Where neighbours in memory belong to different cells, each cell gets this many lines between two flushes.
constexpr Index tilesPerFlush = 8;
constexpr Index leastPointsPerItem = 65536;

std::vector<RowPlan::Form> formsOf(const Kernel& kernel, std::size_t axis)
{
    const std::vector<bool> varies = kernel.variesAlong(axis);
    std::vector<RowPlan::Form> forms;
    for (const ValueId output : kernel.program->outputs)
        forms.push_back(varies[output] || forms.size() + 1 == kernel.program->outputs.size() ? RowPlan::Form::AnyKind
                                                                                             : RowPlan::Form::Doubles);
    return forms;
}

/// Lines that lie along memory are gathered one at a time. Those across it are gathered as a tile of neighbours,
/// which is transposed a few rows at a time.
template <class Real>
class CpuPower {
public:
    CpuPower(const PowerTask& task, FftwCache& plans)
        : m_task(task)
        , m_setup(task, plans)
        , m_points(product(m_setup.sizes))
        , m_signals(task.cross ? 2 : 1)
        , m_plan(task.kernel, evaluatedAxis(), formsOf(task.kernel, evaluatedAxis()))
        , m_across(task.axes[m_plan.axis] != Axis::Transformed)
        , m_kept(counter(Axis::Kept))
        , m_averaged(counter(Axis::Averaged))
        , m_within(counter(Axis::Transformed))
        , m_extent(m_across ? task.kernel.extents[m_plan.axis] : 1)
        , m_tilesAreCells(m_across && task.axes[m_plan.axis] == Axis::Kept)
        , m_depth(m_tilesAreCells && m_points <= 4096 ? std::min(tilesPerFlush, m_averaged.count()) : 1)
        , m_tile(std::min(
              {std::max<Index>(tileBytes / (m_points * Index{sizeof(Real)} * ceilDiv(m_depth, 2)) / 16 * 16, 16),
               m_extent, m_plan.block}))
        , m_tiles(ceilDiv(m_extent, m_tile))
        , m_groups(m_kept.count() * (m_tilesAreCells ? m_tiles : 1))
        , m_steps(m_averaged.count() * (m_tilesAreCells ? 1 : m_tiles))
        , m_cellEntries(task.channels() * m_setup.entries)
    {
    }

    PowerSums run(const Job& job)
    {
        const Index cells = m_task.count(Axis::Kept);
        const Index affordable = std::max<Index>(job.memory / 8 / (8 * cells * m_cellEntries), 1);
        const Index perItem = std::max(ceilDiv(m_steps, std::min(ceilDiv(fewestItems, m_groups), affordable)),
                                       std::max(leastPointsPerItem / (m_points * m_tile), m_depth));
        std::vector<PowerSums> splits(ceilDiv(m_steps, perItem));
        for (PowerSums& split : splits)
            split = {std::vector<double>(cells * m_cellEntries), std::vector<double>(cells * PowerSums::TotalCount)};
        forEachItem(
            m_groups * std::ssize(splits), job, [&] { return makeState(); },
            [&](State& state, Index item) {
                const auto [group, split] = std::div(item, std::ssize(splits));
                work(state, group, {split * perItem, std::min(m_steps, (split + 1) * perItem)}, splits[split]);
            });
        for (const PowerSums& split : std::span(splits).subspan(1))
            for (const auto part : {&PowerSums::power, &PowerSums::totals})
                std::ranges::transform(splits[0].*part, split.*part, (splits[0].*part).begin(), std::plus{});
        return std::move(splits[0]);
    }

private:
    struct State {
        RowEvaluator rows;
        PowerAccumulator<Real> sums;
        Shape index;
        std::vector<GatheredLine<Real>> lines; ///< A tile; or two, which take turns.
        AlignedVector<Real> values;
        AlignedVector<Real> strip;
        std::vector<double> firsts;
    };

    [[nodiscard]] std::size_t evaluatedAxis() const
    {
        const std::size_t row = m_task.kernel.rowAxis();
        std::size_t axis = m_task.axes.size() - 1;
        while (m_task.axes[axis] != Axis::Transformed)
            --axis;
        constexpr Index largestTiledLine = Index{1} << 20;
        return m_task.kernel.extents[row] >= 8 && m_points <= largestTiledLine ? row : axis;
    }

    [[nodiscard]] AxisCounter counter(Axis use) const
    {
        return {m_task.kernel.extents, [&](std::size_t axis) {
                    return m_task.axes[axis] == use && axis != m_plan.axis && m_task.kernel.extents[axis] > 1;
                }};
    }

    [[nodiscard]] State makeState() const
    {
        const Index lines = std::max<Index>(m_tile * m_depth, 2);
        return {{m_plan, m_within.fastestOr(m_averaged.fastestOr(m_kept.fastestOr(m_plan.axis))), m_across},
                PowerAccumulator<Real>(m_setup),
                Shape(m_task.axes.size()),
                std::vector<GatheredLine<Real>>(lines),
                AlignedVector<Real>(m_signals * lines * paddedLength(m_points)),
                AlignedVector<Real>(m_signals * rowsPerTransposition * paddedLength(m_tile)),
                std::vector<double>(m_signals * m_tile)};
    }

    void work(State& state, Index group, Range steps, PowerSums& out) const
    {
        const auto flush = [&](Index cell) {
            state.sums.flush(&out.power[cell * m_cellEntries], &out.totals[cell * PowerSums::TotalCount]);
        };
        m_kept.set(state.index, m_tilesAreCells ? group / m_tiles : group);
        for (Index step = steps.begin; step < steps.end; ++step) {
            m_averaged.set(state.index, m_tilesAreCells ? step : step / m_tiles);
            if (!m_across) {
                state.sums.add(gatherLine(state, step % 2));
                continue;
            }
            const Index begin = (m_tilesAreCells ? group : step) % m_tiles * m_tile;
            const Index count = std::min(m_tile, m_extent - begin);
            const Index layer = (step - steps.begin) % m_depth;
            gatherTile(state, begin, count, layer * m_tile);
            for (Index line = 0; line < count && (layer + 1 == m_depth || step + 1 == steps.end); ++line) {
                for (Index each = 0; each <= layer; ++each)
                    state.sums.add(state.lines[each * m_tile + line]);
                if (m_tilesAreCells || line + 1 == count)
                    flush(m_tilesAreCells ? group / m_tiles * m_extent + begin + line : group);
            }
        }
        if (!m_across)
            flush(group);
    }

    [[nodiscard]] bool holdsFloats(Index output) const
    {
        return m_plan.slots[m_plan.outputs[output].a].kind == RowKind::Floats;
    }

    [[nodiscard]] double valueOf(const State& state, Index output, Index i) const
    {
        const void* row = state.rows.output(output);
        const bool uniform = m_plan.slots[m_plan.outputs[output].a].kind == RowKind::Uniform;
        return holdsFloats(output) ? static_cast<const float*>(row)[i]
                                   : static_cast<const double*>(row)[uniform ? 0 : i];
    }

    Real* placeOf(State& state, Index signal, Index line) const
    {
        return &state.values[(signal * std::ssize(state.lines) + line) * paddedLength(m_points)];
    }

    const GatheredLine<Real>& gatherLine(State& state, Index turn) const
    {
        GatheredLine<Real>& line = state.lines[turn] = {};
        m_within.set(state.index, 0);
        for (Index row = 0; row < m_setup.rows; ++row, m_within.advance(state.index)) {
            state.rows.seek(state.index);
            for (Index begin = 0; begin < m_setup.width; begin += m_plan.block) {
                state.rows.evaluate(begin, std::min(m_plan.block, m_setup.width - begin));
                for (Index signal = 0; signal < m_signals; ++signal) {
                    if (row == 0 && begin == 0)
                        open(state, turn, signal, 0);
                    Real* const target = placeOf(state, signal, turn) + row * m_setup.width + begin;
                    line.sums[signal] += m_setup.ops.shift[holdsFloats(signal) ? 0 : 1](
                        state.rows.call(signal, nullptr), line.firsts[signal], target);
                }
            }
        }
        return line;
    }

    void open(State& state, Index line, Index signal, Index i) const
    {
        state.lines[line].signals[signal] = placeOf(state, signal, line);
        state.lines[line].firsts[signal] = state.firsts[signal * m_tile + i] = valueOf(state, signal, i);
        state.lines[line].weight = valueOf(state, m_signals, i);
    }

    void gatherTile(State& state, Index begin, Index count, Index firstLine) const
    {
        const Index stride = paddedLength(m_tile);
        m_within.set(state.index, 0);
        for (Index point = 0; point < m_points; ++point, m_within.advance(state.index)) {
            state.rows.seek(state.index);
            state.rows.evaluate(begin, count);
            const Index row = point % rowsPerTransposition;
            for (Index signal = 0; signal < m_signals; ++signal) {
                for (Index line = 0; point == 0 && line < count; ++line)
                    open(state, firstLine + line, signal, line);
                Real* const strip = &state.strip[signal * rowsPerTransposition * stride];
                m_setup.ops.shiftEach[holdsFloats(signal) ? 0 : 1](
                    state.rows.call(signal, nullptr), &state.firsts[signal * m_tile], strip + row * stride);
                if (row + 1 == rowsPerTransposition || point + 1 == m_points)
                    m_setup.ops.transpose(strip, row + 1, count, stride,
                                          placeOf(state, signal, firstLine) + point - row, paddedLength(m_points));
            }
        }
        for (GatheredLine<Real>& line : std::span(state.lines).subspan(firstLine, count))
            for (Index signal = 0; signal < m_signals; ++signal)
                line.sums[signal] = m_setup.ops.sum(line.signals[signal], m_points);
    }

    const PowerTask& m_task;
    PowerSetup<Real> m_setup;
    Index m_points;
    Index m_signals;
    RowPlan m_plan;
    bool m_across;
    AxisCounter m_kept;
    AxisCounter m_averaged;
    AxisCounter m_within;
    Index m_extent; ///< Of the axis that tiles lie along.
    bool m_tilesAreCells;
    Index m_depth; ///< Tiles that are gathered before any is transformed.
    Index m_tile;
    Index m_tiles;
    Index m_groups;
    Index m_steps;
    Index m_cellEntries;
};

} // namespace

PowerSums powerOnCpu(const PowerTask& task, FftwCache& plans, const Job& job)
{
    return task.single ? CpuPower<float>(task, plans).run(job) : CpuPower<double>(task, plans).run(job);
}

} // namespace halocline
