#include "compute/cpu/columns/cpu_columns.h"

#include "compute/cpu/columns/column_ops.h"
#include "compute/cpu/columns/column_strips.h"

#include <algorithm>
#include <cmath>

namespace halocline {
namespace {

/// Does a task's work on one strip at a time.
class StripWorker {
public:
    StripWorker(const ColumnTask& task, const ColumnStrips& strips)
        : m_task(task)
        , m_strips(strips)
        , m_reader(strips)
        , m_across(strips.stride(task.out.strides))
        , m_rows(3 * strips.widest())
        , m_tile(m_across == 1 && task.op != ColumnOp::Project ? 0 : task.count * (strips.widest() + 8))
    {
    }

    void work(Index strip)
    {
        m_reader.open(strip);
        double* const target = m_task.out.data + m_reader.start(m_task.out.strides);
        const Index down = m_task.out.strides[m_task.axis];
        std::ranges::fill(m_rows, gap);
        m_step = {.width = m_reader.width(),
                  .lastA = m_rows.data(),
                  .lastB = m_rows.data() + m_strips.widest(),
                  .out = m_tile.empty() ? target : m_tile.data(),
                  .outStride = m_tile.empty() ? down : m_strips.widest() + 8,
                  .table = m_task.table};
        compute();
        for (Index k = 0; k < m_task.count && !m_tile.empty(); ++k)
            for (Index i = 0; i < m_step.width; ++i)
                target[i * m_across + k * down] = result(k)[i];
    }

private:
    void compute()
    {
        switch (m_task.op) {
        case ColumnOp::RunningSum: return runningSum();
        case ColumnOp::Peak: return stepThrough(m_ops.peak);
        case ColumnOp::Crossing: return stepThrough(m_ops.cross);
        case ColumnOp::Interpolate: return interpolate();
        case ColumnOp::Sample: return sample();
        case ColumnOp::Layers: return layers();
        case ColumnOp::Project: return project();
        }
    }

    [[nodiscard]] double* result(Index k) const { return m_step.out + k * m_step.outStride; }

    void fillResults(double value) const
    {
        for (Index k = 0; k < m_task.count; ++k)
            std::fill_n(result(k), m_step.width, value);
    }

    /// Returns the index of the level.
    Index advance(Index steps)
    {
        const Index level = m_task.backward ? m_task.length() - 1 - steps : steps;
        m_reader.evaluate(level, m_step);
        return level;
    }

    void stepThrough(ColumnOps::Step step)
    {
        fillResults(gap);
        for (Index steps = 0; steps < m_task.length(); ++steps) {
            advance(steps);
            step(m_step);
        }
    }

    void interpolate()
    {
        for (Index steps = 0; steps < m_task.length(); ++steps) {
            advance(steps);
            m_ops.interpolate(m_step);
        }
        for (Index k = 0; k < m_task.count; ++k)
            if (k < m_step.filled.begin || k >= m_step.filled.end)
                std::fill_n(result(k), m_step.width, gap);
    }

    void runningSum()
    {
        double* const unwanted = m_step.lastB + m_strips.widest();
        const auto face = [&](Index i) {
            return i >= m_task.firstFace && i < m_task.firstFace + m_task.count ? result(i - m_task.firstFace)
                                                                                : unwanted;
        };
        if (m_task.firstFace < 0 || m_task.firstFace + m_task.count > m_task.length() + 1)
            fillResults(gap);
        std::fill_n(m_step.lastA, m_step.width, 0);
        std::fill_n(face(m_task.backward ? m_task.length() : 0), m_step.width, 0);
        for (Index steps = 0; steps < m_task.length(); ++steps) {
            const Index level = advance(steps);
            ColumnStep step = m_step;
            step.out = face(m_task.backward ? level : level + 1);
            step.outStride *= m_task.backward ? -1 : 1;
            m_ops.accumulate(step);
        }
        for (Index i = 0; i < m_step.width; ++i)
            for (Index k = 0; std::isnan(m_step.lastB[i]) && k < m_task.count; ++k)
                result(k)[i] = gap;
    }

    void sample()
    {
        const Index width = m_step.width;
        m_column.resize(m_task.length() * width);
        for (Index steps = 0; steps < m_task.length(); ++steps) {
            const Index level = advance(steps);
            std::copy_n(m_step.a, width, &m_column[level * width]);
        }
        const auto& [data, strides] = m_task.places;
        const Index across = m_strips.stride(strides);
        for (Index k = 0; k < m_task.count; ++k) {
            const double* const places = data + m_reader.start(strides) + k * strides[m_task.axis];
            for (Index i = 0; i < width; ++i)
                result(k)[i] = valueAt(&m_column[i], width, places[i * across]);
        }
    }

    static double valueAt(const double* column, Index stride, double place)
    {
        constexpr double slack = 1000 * ColumnTask::slack;
        if (std::isnan(place))
            return gap;
        const auto level = static_cast<Index>(place + slack);
        const double share = place - static_cast<double>(level);
        const double below = column[level * stride];
        return share > slack ? below + share * (column[(level + 1) * stride] - below) : below;
    }

    void layers()
    {
        fillResults(0);
        for (Index steps = 0; steps < m_task.length(); ++steps) {
            advance(steps);
            for (Index i = 0; i < m_step.width; ++i)
                if (const double other = m_reader.output(2)[i]; !std::isnan(m_step.a[i] + m_step.b[i] + other))
                    spread(i, std::min(m_step.b[i], other), std::max(m_step.b[i], other));
        }
    }

    /// A cell of one value lies in the layer that starts at or below it.
    void spread(Index i, double low, double high) const
    {
        const std::vector<double>& edges = m_task.table;
        Index layer = std::max<Index>(std::ranges::upper_bound(edges, low) - edges.begin() - 1, 0);
        for (; layer < m_task.count && edges[layer] <= high; ++layer) {
            const double overlap = std::min(high, edges[layer + 1]) - std::max(low, edges[layer]);
            result(layer)[i] += low == high ? m_step.a[i] : m_step.a[i] * (overlap / (high - low));
        }
    }

    void project()
    {
        fillResults(0);
        m_column.assign(projectedRows * m_step.outStride, 0);
        std::vector<double> factors(projectedRows * m_task.count);
        ColumnStep shift{.width = m_step.width, .lastA = m_step.lastA};
        m_step.a = m_column.data();
        m_step.table = factors;
        for (Index level = 0; level < m_task.length(); ++level) {
            const Index row = level % projectedRows;
            m_reader.evaluate(level, shift);
            if (level == 0)
                m_reader.copyFirstOutput(shift.lastA);
            std::get<MatrixOps<double>>(m_ops.matrix).shift(shift, &m_column[row * m_step.outStride]);
            for (Index k = 0; k < m_task.count; ++k)
                factors[k * projectedRows + row] = m_task.table[level * m_task.count + k];
            if (row + 1 < projectedRows && level + 1 < m_task.length())
                continue;
            m_ops.project(m_step);
            std::ranges::fill(factors, 0);
        }
    }

    const ColumnTask& m_task;
    const ColumnStrips& m_strips;
    ColumnStrips::Reader m_reader;
    ColumnOps m_ops = ColumnOps::best();
    Index m_across;
    hwy::AlignedVector<double> m_rows;
    hwy::AlignedVector<double> m_tile; ///< Takes results that would not be side by side, or would share cache sets.
    hwy::AlignedVector<double> m_column;
    ColumnStep m_step;
};

} // namespace

void columnsOnCpu(const ColumnTask& task, const Job& job)
{
    // The results that a level touches stay in the L1 cache, and a strip's own in the L2 cache.
    const Index held = task.op == ColumnOp::Sample ? task.count + task.length() : task.count;
    const Index widest = task.op == ColumnOp::Project ? 256 : std::clamp<Index>(65536 / held, 8, 512);
    const ColumnStrips strips(task.kernel, task.axis, widest,
                              task.op == ColumnOp::Interpolate || task.op == ColumnOp::Project);
    forEachItem(
        strips.count(), job, [&] { return StripWorker(task, strips); },
        [](StripWorker& worker, Index strip) { worker.work(strip); });
}

} // namespace halocline
