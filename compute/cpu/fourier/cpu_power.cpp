#include "compute/cpu/fourier/cpu_fourier.h"
#include "compute/cpu/fourier/line_tiles.h"
#include "compute/cpu/fourier/power_accumulator.h"

namespace halocline {
namespace {

using Axis = PowerTask::Axis;

constexpr Index rowsPerTransposition = 16;

/// Takes planes, cubes and long lines one at a time. Those that lie across memory are gathered as a tile of
/// neighbours, which is transposed a few rows at a time.
template <class Real>
class BlockWorker final : public TileWorker {
public:
    BlockWorker(const PowerSetup<Real>& setup, const RowPlan& plan, Index tile)
        : m_setup(setup)
        , m_plan(plan)
        , m_points(product(setup.sizes))
        , m_signals(setup.task.cross ? 2 : 1)
        , m_across(setup.task.axes[plan.axis] != Axis::Transformed)
        , m_within(plan.kernel.extents,
                   [&](std::size_t axis) { return setup.task.axes[axis] == Axis::Transformed && axis != plan.axis; })
        , m_rows(plan, m_within.fastestOr(plan.axis), m_across)
        , m_sums(setup)
        , m_lines(tile)
        , m_isInPlace(liesInPlace(0) && liesInPlace(m_signals - 1))
        , m_values(m_isInPlace ? 0 : m_signals * tile * paddedLength(m_points))
        , m_strip(m_signals * rowsPerTransposition * paddedLength(tile))
        , m_firsts(m_signals * tile)
    {
        for (Index line = 0; line < tile; ++line)
            for (Index signal = 0; signal < m_signals; ++signal)
                for (Index row = 0; row < setup.rows; ++row)
                    m_lines[line].signals[signal].rows.push_back(
                        m_isInPlace ? nullptr : placeOf(signal, line) + row * setup.width);
    }

    void add(Shape index, Index count, const Shape& next, const TileSums& out) override
    {
        m_within.set(index, 0);
        m_across ? gatherTile(index, count) : gatherAlone(index);
        const Lookahead ahead = m_across ? Lookahead() : m_rows.lookahead(next, m_setup.width, m_setup.rows);
        for (Index line = 0; line < count; ++line) {
            m_sums.add(m_lines[line], ahead);
            if (out.cellStride > 0)
                m_sums.flush(out.power(line), out.totals(line));
        }
    }

    void flush(const TileSums& out) override
    {
        if (out.cellStride == 0)
            m_sums.flush(out.power(0), out.totals(0));
    }

private:
    /// A plain field of the transform's own type needs no copy, which would crowd the cache.
    [[nodiscard]] bool liesInPlace(Index signal) const
    {
        return !m_across && m_rows.evenStride(signal, m_plan.axis)
               && m_rows.holdsFloats(signal) == std::is_same_v<Real, float>;
    }

    Real* placeOf(Index signal, Index line)
    {
        return &m_values[(signal * std::ssize(m_lines) + line) * paddedLength(m_points)];
    }

    /// Keeps the first values and the weight of the lines that the last evaluation began.
    void open(Index count)
    {
        for (Index line = 0; line < count; ++line) {
            m_lines[line].weight = m_rows.value(m_signals, line);
            for (Index signal = 0; signal < m_signals; ++signal) {
                auto& own = m_lines[line].signals[signal];
                own.first = m_firsts[signal * m_lines.size() + line] = m_rows.value(signal, line);
                own.reference = m_isInPlace ? static_cast<Real>(own.first) : 0;
            }
        }
    }

    void gatherAlone(Shape& index)
    {
        for (Index row = 0; row < m_setup.rows; ++row, m_within.advance(index)) {
            m_rows.seek(index);
            for (Index begin = 0; begin < m_setup.width; begin += m_plan.block) {
                m_rows.evaluate(begin, std::min(m_plan.block, m_setup.width - begin));
                open(row == 0 && begin == 0 ? 1 : 0);
                for (Index signal = 0; signal < m_signals; ++signal)
                    takeBlock(signal, row, begin);
            }
        }
    }

    void takeBlock(Index signal, Index row, Index begin)
    {
        auto& own = m_lines[0].signals[signal];
        if (m_isInPlace)
            own.rows[row] = static_cast<const Real*>(m_rows.output(signal)) - begin;
        else
            m_setup.ops.shift[m_rows.holdsFloats(signal) ? 0 : 1](m_rows.call(signal, nullptr), own.first,
                                                                  placeOf(signal, 0) + row * m_setup.width + begin);
    }

    void gatherTile(Shape& index, Index count)
    {
        const Index stride = paddedLength(std::ssize(m_lines));
        for (Index point = 0; point < m_points; ++point, m_within.advance(index)) {
            m_rows.seek(index);
            m_rows.evaluate(index[m_plan.axis], count);
            open(point == 0 ? count : 0);
            const Index row = point % rowsPerTransposition;
            for (Index signal = 0; signal < m_signals; ++signal) {
                Real* const strip = &m_strip[signal * rowsPerTransposition * stride];
                m_setup.ops.shiftEach[m_rows.holdsFloats(signal) ? 0 : 1](
                    m_rows.call(signal, nullptr), &m_firsts[signal * m_lines.size()], strip + row * stride);
                if (row + 1 == rowsPerTransposition || point + 1 == m_points)
                    m_setup.ops.transpose(strip, row + 1, count, stride, placeOf(signal, 0) + point - row,
                                          paddedLength(m_points));
            }
        }
    }

    const PowerSetup<Real>& m_setup;
    const RowPlan& m_plan;
    Index m_points;
    Index m_signals;
    bool m_across;
    AxisCounter m_within;
    RowEvaluator m_rows;
    PowerAccumulator<Real> m_sums;
    std::vector<GatheredLine<Real>> m_lines;
    bool m_isInPlace;
    AlignedVector<Real> m_values;
    AlignedVector<Real> m_strip;
    std::vector<double> m_firsts;
};

/// Along memory where that is worth a tile, and else along the last transformed axis.
std::size_t evaluatedAxis(const PowerTask& task)
{
    constexpr Index largestTiledLine = Index{1} << 20;
    const std::size_t row = task.kernel.rowAxis();
    std::size_t axis = task.axes.size() - 1;
    while (task.axes[axis] != Axis::Transformed)
        --axis;
    return task.kernel.extents[row] >= 8 && task.count(Axis::Transformed) <= largestTiledLine ? row : axis;
}

template <class Real>
PowerSums inBlocks(const PowerTask& task, LastLineFft& plans, const Job& job)
{
    const PowerSetup<Real> setup(task, plans);
    const RowPlan plan = signalPlan(task, evaluatedAxis(task));
    const Index fitting = std::max<Index>(Tiling::bytes / (product(setup.sizes) * Index{sizeof(Real)}) / 16 * 16, 16);
    const Index tile = task.axes[plan.axis] == Axis::Transformed ? 1 : std::min(fitting, plan.block);
    return sumOverTiles(task, {plan.axis, tile}, job,
                        [&] { return std::make_unique<BlockWorker<Real>>(setup, plan, tile); });
}

} // namespace

PowerSums powerOnCpu(const PowerTask& task, LastLineFft& plans, const Job& job)
{
    if (std::optional<PowerSums> sums = bundledPower(task, job))
        return *std::move(sums);
    return task.single ? inBlocks<float>(task, plans, job) : inBlocks<double>(task, plans, job);
}

} // namespace halocline
