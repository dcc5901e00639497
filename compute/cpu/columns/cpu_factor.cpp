#include "compute/cpu/columns/cpu_columns.h"

#include "compute/cpu/columns/column_ops.h"
#include "compute/cpu/columns/column_strips.h"

#include <Eigen/QR>
#include <cmath>
#include <numeric>

namespace halocline {
namespace {

/// Two panels of this many rows fill the L1 cache.
constexpr Index stripRows = 128;

/// Evaluates the rows of a tall matrix, a strip at a time.
class RowMaker {
public:
    RowMaker(const MatrixTask& task, const ColumnStrips& strips)
        : m_task(task)
        , m_reader(strips)
        // An odd number of cache lines keeps a transposition out of a few cache sets.
        , m_stride(strips.widest() / 8 % 2 == 0 ? strips.widest() + 8 : strips.widest())
        , m_values((task.width() + 3) * m_stride)
    {
    }

    /// Returns the weight of its rows.
    double make(Index strip)
    {
        m_reader.open(strip);
        std::fill(line(m_task.width()), line(m_task.width() + 3), 0);
        for (Index column = 0; column < m_task.width(); ++column) {
            m_reader.evaluate(column);
            if (column == 0 && m_task.centred)
                std::copy_n(m_reader.output(0), rows(), firsts());
            m_ops.shift({rows(), m_reader.output(0), m_reader.output(1), firsts(), means(), line(column),
                         scales() - line(column)});
        }
        double total = 0;
        for (Index i = 0; i < rows(); ++i) {
            const double weight = scales()[i] / static_cast<double>(m_task.width());
            const bool counts = std::isfinite(means()[i]) && weight > 0;
            for (Index column = 0; !counts && column < m_task.width(); ++column)
                line(column)[i] = 0;
            means()[i] = counts && m_task.centred ? means()[i] / static_cast<double>(m_task.width()) : 0;
            scales()[i] = counts ? std::sqrt(weight) : 0;
            total += counts ? weight : 0;
        }
        return total;
    }

    [[nodiscard]] Index rows() const { return m_reader.width(); }

    /// Copies some columns, with those of a row side by side.
    void copy(Range columns, double* out, Index rowStride)
    {
        for (Index i = 0; i < rows(); ++i) {
            const double mean = means()[i];
            const double scale = scales()[i];
            const double* const row = line(columns.begin) + i;
            for (Index k = 0; k < columns.size(); ++k)
                out[i * rowStride + k] = (row[k * m_stride] - mean) * scale;
        }
    }

private:
    double* line(Index index) { return m_values.data() + index * m_stride; }
    double* firsts() { return line(m_task.width()); }
    double* means() { return line(m_task.width() + 1); }
    double* scales() { return line(m_task.width() + 2); }

    const MatrixTask& m_task;
    ColumnStrips::Reader m_reader;
    ColumnOps m_ops = ColumnOps::best();
    Index m_stride;
    std::vector<double> m_values;
};

/// Threads share out the squares of the result, and not the rows, so their number changes no sum.
class GramMatrix {
public:
    GramMatrix(const MatrixTask& task, const ColumnStrips& strips)
        : m_task(task)
        , m_strips(strips)
        , m_panels(ceilDiv(task.width(), panelWidth))
        , m_panelSize(strips.widest() * panelWidth)
        , m_batch(std::min(std::max<Index>(batchValues / (m_panels * m_panelSize), 2), strips.count()))
        , m_packed(hwy::AllocateAligned<double>(m_batch * m_panels * m_panelSize))
        , m_squares(m_panels * (m_panels + 1) / 2 * panelWidth * panelWidth)
        , m_rows(m_batch)
        , m_weights(strips.count())
    {
        std::fill_n(m_packed.get(), m_batch * m_panels * m_panelSize, 0);
        for (const Box& block : tiles({{0, m_panels}, {0, m_panels}}, {3, 3}))
            if (block[1].begin <= block[0].begin)
                m_blocks.push_back(block);
    }

    MatrixFactor compute(const Job& job)
    {
        tbb::enumerable_thread_specific<RowMaker> makers(std::cref(m_task), std::cref(m_strips));
        for (Index first = 0; first < m_strips.count(); first += m_batch) {
            job.throwIfStopped();
            const Index count = std::min(m_batch, m_strips.count() - first);
            tbb::parallel_for(Index{0}, count, [&](Index i) { pack(makers.local(), first + i, i); });
            tbb::parallel_for(std::size_t{0}, m_blocks.size(), [&](std::size_t i) { multiply(m_blocks[i], count); });
        }
        const Index width = m_task.width();
        MatrixFactor gram{std::vector<double>(width * width), std::accumulate(m_weights.begin(), m_weights.end(), 0.0)};
        for (Index i = 0; i < width; ++i)
            for (Index j = 0; j <= i; ++j)
                gram.square[i * width + j] = gram.square[j * width + i]
                    = square(i / panelWidth, j / panelWidth)[i % panelWidth * panelWidth + j % panelWidth];
        return gram;
    }

private:
    /// A batch stays in the last-level cache.
    static constexpr Index batchValues = Index{1} << 19;

    double* panel(Index slot, Index index) { return m_packed.get() + (slot * m_panels + index) * m_panelSize; }
    double* square(Index i, Index j) { return &m_squares[(i * (i + 1) / 2 + j) * panelWidth * panelWidth]; }

    void pack(RowMaker& maker, Index strip, Index slot)
    {
        m_weights[strip] = maker.make(strip);
        m_rows[slot] = maker.rows();
        for (Index i = 0; i < m_panels; ++i)
            maker.copy({i * panelWidth, std::min((i + 1) * panelWidth, m_task.width())}, panel(slot, i), panelWidth);
    }

    void multiply(const Box& block, Index slots)
    {
        for (Index slot = 0; slot < slots; ++slot)
            for (Index i = block[0].begin; i < block[0].end; ++i)
                for (Index j = block[1].begin; j < std::min(block[1].end, i + 1); ++j)
                    m_ops.multiplyPanels(panel(slot, i), panel(slot, j), m_rows[slot], square(i, j));
    }

    const MatrixTask& m_task;
    const ColumnStrips& m_strips;
    ColumnOps m_ops = ColumnOps::best();
    Index m_panels;
    Index m_panelSize;
    Index m_batch;
    hwy::AlignedFreeUniquePtr<double[]> m_packed;
    std::vector<double> m_squares;
    std::vector<Box> m_blocks;
    Shape m_rows;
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
    forEachItem(
        std::ssize(blocks), job, [&] { return RowMaker(task, strips); },
        [&](RowMaker& maker, Index block) {
            Eigen::MatrixXd transposed(width, blocks[block][0].size() * strips.widest());
            Index rows = 0;
            for (const Index strip : indicesIn(blocks[block][0])) {
                weights[block] += maker.make(strip);
                maker.copy({0, width}, &transposed(0, std::exchange(rows, rows + maker.rows())), width);
            }
            triangles[block] = triangleOf(transposed.leftCols(rows).transpose());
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
    const ColumnStrips strips(task.kernel, task.axis, stripRows);
    return how == Factoring::Gram ? GramMatrix(task, strips).compute(job) : triangleOf(task, strips, job);
}

} // namespace halocline
