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
        , m_side(ceilDiv(task.width(), productRows * productColumns / 2) * productRows * productColumns / 2)
        , m_room(RowMaker<Real>::roomFor(strips))
        , m_batch(std::min(ceilDiv(std::max(batchBytes / (m_side * Index{sizeof(Real)}), runLength), runLength)
                               * runLength / m_room,
                           strips.count()))
        // An odd number of cache lines keeps the columns out of each other's cache sets.
        , m_stride(m_batch * m_room / (2 * productStep) * 2 * productStep + 2 * productStep + 64 / Index{sizeof(Real)})
        , m_packed(m_side * m_stride)
        , m_sums(m_side * m_side)
        , m_weights(strips.count())
    {
        for (const Box& block : tiles({{0, m_side}, {0, m_side}}, {blockSide, blockSide}))
            if (block[1].begin <= block[0].begin)
                m_blocks.push_back(block);
    }

    MatrixFactor compute(const Job& job)
    {
        tbb::enumerable_thread_specific<RowMaker<Real>> makers(std::cref(m_task), std::cref(m_strips));
        for (Index first = 0; first < m_strips.count(); first += m_batch) {
            job.throwIfStopped();
            const Index count = std::min(m_batch, m_strips.count() - first);
            tbb::parallel_for(Index{0}, count, [&](Index i) {
                m_weights[first + i] = makers.local().make(first + i, &m_packed[i * m_room], m_stride);
            });
            tbb::parallel_for(std::size_t{0}, m_blocks.size(),
                              [&](std::size_t i) { multiply(m_blocks[i], count * m_room); });
        }
        const Index width = m_task.width();
        MatrixFactor gram{std::vector<double>(width * width), std::accumulate(m_weights.begin(), m_weights.end(), 0.0)};
        for (Index i = 0; i < width; ++i)
            for (Index j = 0; j <= i; ++j)
                gram.square[i * width + j] = gram.square[j * width + i] = m_sums[i * m_side + j];
        return gram;
    }

private:
    /// Runs of `productRows` columns stay in the L1 cache, those of a block in the L2 cache, and a batch in the last.
    static constexpr Index runLength = 4096 / sizeof(Real);
    static constexpr Index blockSide = 36;
    static constexpr Index batchBytes = Index{4} << 20;

    void multiply(const Box& block, Index rows)
    {
        for (Index first = 0; first < rows; first += runLength)
            for (Index i = block[0].begin; i < block[0].end; i += productRows)
                for (Index j = block[1].begin; j < std::min(block[1].end, i + productRows); j += productColumns)
                    m_ops.multiply(&m_packed[i * m_stride + first], &m_packed[j * m_stride + first], m_stride,
                                   std::min(runLength, rows - first), &m_sums[i * m_side + j], m_side);
    }

    const MatrixTask& m_task;
    const ColumnStrips& m_strips;
    MatrixOps<Real> m_ops = std::get<MatrixOps<Real>>(ColumnOps::best().matrix);
    Index m_side; ///< With the columns of zeros that fill the last products.
    Index m_room;
    Index m_batch;
    Index m_stride;
    hwy::AlignedVector<Real> m_packed;
    std::vector<double> m_sums;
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
