#include "compute/cpu/columns/cpu_columns.h"

#include "compute/cpu/columns/column_ops.h"
#include "compute/cpu/columns/column_strips.h"

#include <Eigen/QR>
#include <cmath>
#include <numeric>

namespace halocline {
namespace {

/// Evaluates the rows of a tall matrix, a strip at a time.
template <class Real>
class RowMaker {
public:
    RowMaker(const MatrixTask& task, const ColumnStrips& strips)
        : m_task(task)
        , m_reader(strips)
        , m_room(roomFor(strips))
        , m_weightsVary(task.kernel.variesAlong(task.axis)[task.kernel.program->outputs[1]])
    {
    }

    /// The rows that a strip takes. Those beyond its own are zeros.
    static Index roomFor(const ColumnStrips& strips) { return ceilDiv(strips.widest(), productStep) * productStep; }

    /// Stores them column by column. Returns their weight.
    double make(Index strip, Real* out, Index stride)
    {
        m_reader.open(strip);
        std::ranges::fill(m_sums, 0);
        ColumnStep step{.width = m_reader.width(), .lastA = m_sums.data(), .lastB = &m_sums[m_room]};
        double* const weights = &m_sums[2 * m_room];
        for (Index column = 0; column < m_task.width(); ++column) {
            m_reader.evaluate(column, step);
            step.out = column == 0 || m_weightsVary ? weights : nullptr;
            if (column == 0 && m_task.centred)
                m_reader.copyFirstOutput(step.lastA);
            m_ops.shift(step, out + column * stride);
        }
        const auto samples = static_cast<double>(m_task.width());
        double total = 0;
        for (Index i = 0; i < m_room; ++i) {
            const double weight = weights[i] / (m_weightsVary ? samples : 1);
            const bool counts = std::isfinite(step.lastB[i]) && weight > 0;
            m_means[i] = static_cast<Real>(m_task.centred ? step.lastB[i] / samples : 0);
            m_scales[i] = static_cast<Real>(counts ? std::sqrt(weight) : 0);
            total += counts ? weight : 0;
        }
        for (Index column = 0; column < m_task.width(); ++column)
            m_ops.centre(out + column * stride, m_means.data(), m_scales.data(), m_room);
        return total;
    }

private:
    const MatrixTask& m_task;
    ColumnStrips::Reader m_reader;
    MatrixOps<Real> m_ops = std::get<MatrixOps<Real>>(ColumnOps::best().matrix);
    Index m_room;
    bool m_weightsVary;
    hwy::AlignedVector<double> m_sums = hwy::AlignedVector<double>(3 * m_room); ///< First values, sums and weights.
    std::vector<Real> m_means = std::vector<Real>(m_room);
    std::vector<Real> m_scales = std::vector<Real>(m_room);
};

/// Threads share out the entries of the result, and not the rows, so their number changes no sum.
template <class Real>
class GramMatrix {
public:
    GramMatrix(const MatrixTask& task, const ColumnStrips& strips)
        : m_task(task)
        , m_strips(strips)
        , m_side(ceilDiv(task.width(), m_panelWidth) * m_panelWidth)
        , m_room(RowMaker<Real>::roomFor(strips))
        , m_batch(
              std::min(std::max(batchBytes / m_side, leastColumnBytes) / Index{sizeof(Real)} / m_room, strips.count()))
        // The spare rows are for fetching ahead.
        , m_panelRows(m_batch * m_room + runLength)
        , m_panels(m_side * m_panelRows)
        , m_sums(m_side * m_side)
        , m_weights(strips.count())
    {
        for (const Box& block : tiles({{0, task.width()}, {0, task.width()}}, {m_panelWidth, m_panelWidth}))
            if (block[0].begin <= block[1].begin)
                m_blocks.push_back(block);
    }

    MatrixFactor compute(const Job& job)
    {
        tbb::enumerable_thread_specific<Packer> packers(
            [&] { return Packer{{m_task, m_strips}, hwy::AlignedVector<Real>(m_side * (m_room + productStep))}; });
        for (Index first = 0; first < m_strips.count(); first += m_batch) {
            job.throwIfStopped();
            const Index count = std::min(m_batch, m_strips.count() - first);
            tbb::parallel_for(Index{0}, count, [&](Index i) { pack(packers.local(), first + i, i * m_room); });
            tbb::parallel_for(std::size_t{0}, m_blocks.size(),
                              [&](std::size_t i) { multiply(m_blocks[i][0].begin, m_blocks[i][1], count * m_room); });
        }
        const Index width = m_task.width();
        MatrixFactor gram{std::vector<double>(width * width), std::accumulate(m_weights.begin(), m_weights.end(), 0.0)};
        for (Index i = 0; i < width; ++i)
            for (Index j = 0; j <= i; ++j)
                gram.square[i * width + j] = gram.square[j * width + i] = m_sums[i * m_side + j];
        return gram;
    }

private:
    /// A float32 sum of more rows would round too coarsely. A run of a panel also stays in the L1 cache.
    static constexpr Index runLength = 128;
    /// A batch stays in the last cache.
    static constexpr Index batchBytes = Index{4} << 20;
    static constexpr Index leastColumnBytes = 4096;

    struct Packer {
        RowMaker<Real> maker;
        hwy::AlignedVector<Real> columns; ///< Spare rows keep them out of each other's cache sets.
    };

    Real* placeOf(Index row, Index column)
    {
        return &m_panels[(column / m_panelWidth * m_panelRows + row) * m_panelWidth + column % m_panelWidth];
    }

    void pack(Packer& packer, Index strip, Index row)
    {
        const Index stride = m_room + productStep;
        m_weights[strip] = packer.maker.make(strip, packer.columns.data(), stride);
        for (Index column = 0; column < m_task.width(); column += m_ops.lanes)
            m_ops.transpose(&packer.columns[column * stride], stride, m_room, placeOf(row, column));
    }

    /// The panel that starts at column `left` with some columns that lie no further left.
    void multiply(Index left, Range right, Index rows)
    {
        for (Index row = 0; row < rows; row += runLength) {
            const Index length = std::min(runLength, rows - row);
            for (Index column = right.begin, call = 0; column < right.end; column += m_ops.step, ++call) {
                const Index vectors = std::min<Index>(ceilDiv(column + m_ops.step - left, m_ops.lanes), 3);
                const Real* const ahead
                    = placeOf(row + length, (call < 3 ? left : right.begin) + call % 3 * m_ops.lanes);
                m_ops.multiply[vectors - 1](placeOf(row, left), placeOf(row, column), length,
                                            &m_sums[column * m_side + left], m_side, ahead);
            }
        }
    }

    const MatrixTask& m_task;
    const ColumnStrips& m_strips;
    MatrixOps<Real> m_ops = std::get<MatrixOps<Real>>(ColumnOps::best().matrix);
    Index m_panelWidth = 3 * m_ops.lanes;
    Index m_side; ///< With the columns of zeros that fill the last panel.
    Index m_room;
    Index m_batch;
    Index m_panelRows;
    hwy::AlignedVector<Real> m_panels;
    hwy::AlignedVector<double> m_sums;
    std::vector<Box> m_blocks;
    std::vector<double> m_weights;
};

/// It has as many rows as columns.
Eigen::MatrixXd triangleOf(Eigen::MatrixXd tall)
{
    const Eigen::HouseholderQR<Eigen::Ref<Eigen::MatrixXd>> inPlace(tall);
    Eigen::MatrixXd triangle = Eigen::MatrixXd::Zero(tall.cols(), tall.cols());
    const Index rows = std::min(tall.rows(), tall.cols());
    triangle.topRows(rows) = tall.topRows(rows).triangularView<Eigen::Upper>();
    return triangle;
}

/// Factors blocks of rows side by side, and then merges their triangles in pairs.
MatrixFactor triangleOf(const MatrixTask& task, const ColumnStrips& strips, const Job& job)
{
    const Index width = task.width();
    const std::vector<Box> blocks
        = tiles({{0, strips.count()}}, {ceilDiv(std::max<Index>(12 * width, 2048), strips.widest())});
    std::vector<Eigen::MatrixXd> triangles(blocks.size());
    std::vector<double> weights(blocks.size());
    const Index room = RowMaker<double>::roomFor(strips);
    forEachItem(
        std::ssize(blocks), job, [&] { return RowMaker<double>(task, strips); },
        [&](RowMaker<double>& maker, Index block) {
            const Range own = blocks[block][0];
            Eigen::MatrixXd tall(own.size() * room, width);
            for (Index i = 0; i < own.size(); ++i)
                weights[block] += maker.make(own.begin + i, &tall(i * room, 0), tall.rows());
            triangles[block] = triangleOf(std::move(tall));
        });
    for (std::size_t apart = 1; apart < triangles.size(); apart *= 2) {
        job.throwIfStopped();
        tbb::parallel_for(std::size_t{0}, triangles.size() - apart, 2 * apart, [&](std::size_t i) {
            triangles[i]
                = triangleOf((Eigen::MatrixXd(2 * width, width) << triangles[i], triangles[i + apart]).finished());
        });
    }
    return {{triangles[0].data(), triangles[0].data() + width * width},
            std::accumulate(weights.begin(), weights.end(), 0.0)};
}

} // namespace

MatrixFactor factorOnCpu(const MatrixTask& task, Factoring how, const Job& job)
{
    const ColumnStrips strips(task.kernel, task.axis, 256, true);
    switch (how) {
    case Factoring::SingleGram: return GramMatrix<float>(task, strips).compute(job);
    case Factoring::Gram: return GramMatrix<double>(task, strips).compute(job);
    default: return triangleOf(task, strips, job);
    }
}

} // namespace halocline
