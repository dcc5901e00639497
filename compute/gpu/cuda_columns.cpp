#include "compute/gpu/cuda_columns.h"

#include "embedded/columns.h"
#include "embedded/factor.h"

#include <numeric>

namespace halocline {
namespace {

class GpuFactoring {
public:
    GpuFactoring(Gpu& gpu, const MatrixTask& task, bool single, Job& job)
        : m_gpu(gpu)
        , m_job(job)
        , m_width(task.width())
        , m_rows(task.rows())
        , m_blocks(ceilDiv(m_rows, 256))
        , m_matrix(gpu.allocate<double>(ceilDiv(m_rows * m_width, single ? 2 : 1)))
        , m_results(gpu.allocate<double>(m_width * m_width + m_blocks))
    {
        m_source.precision(single);
        m_source.evaluate(task.kernel, task.axis);
        m_source.constant("batch", batchOf(task.kernel, task.axis));
        m_source.integer("width", m_width);
        m_source.integer("centred", task.centred ? 1 : 0);
        m_source.pointer("double", "square", m_results.get());
        m_source.pointer("double", "weights", m_results.get() + m_width * m_width);
        m_at = {m_source.pointer("double", "matrix", m_matrix.get()),
                m_source.pointer("double", "next", nullptr),
                m_source.integer("rows", m_rows),
                m_source.integer("rowsEach", 0),
                m_source.integer("runs", 0),
                m_source.integer("tiles", 0)};
        m_module = &gpu.module(m_source.text({embedded::factor}), job);
        launch("makeRows", m_blocks);
    }

    void multiply()
    {
        constexpr Index blocksWanted = 1024;
        const Index side = ceilDiv(m_width, 64);
        const Index tiles = side * (side + 1) / 2;
        const Index runs
            = cutIntoRuns(std::max(ceilDiv(m_rows * tiles, 16 * blocksWanted) * 16, ceilDiv(m_width, 4) * 16));
        const auto partials = m_gpu.allocate<double>(runs * m_width * m_width);
        m_source.set(m_at.tiles, tiles);
        m_source.set(m_at.next, partials.get());
        launch("multiplyTiles", tiles * runs, Index{2} * 16 * 65 * 8);
        launch("addTiles", ceilDiv(m_width * m_width, 256));
    }

    /// Each round factors the stacked triangles of the last.
    void triangulate()
    {
        for (Index runs = 0; runs != 1; m_rows = runs * m_width) {
            runs = cutIntoRuns(std::max<Index>(4 * m_width, 256));
            const auto next = runs == 1 ? m_results : m_gpu.allocate<double>(runs * m_width * m_width);
            m_source.set(m_at.matrix, m_matrix.get());
            m_source.set(m_at.rows, m_rows);
            m_source.set(m_at.next, next.get());
            launch("triangulate", runs);
            m_matrix = next;
        }
    }

    MatrixFactor download()
    {
        MatrixFactor factor{m_gpu.download(m_results.get(), m_width * m_width + m_blocks, m_job)};
        factor.weight = std::accumulate(factor.square.end() - m_blocks, factor.square.end(), 0.0);
        factor.square.resize(m_width * m_width);
        return factor;
    }

private:
    /// The arguments that change between launches.
    struct Positions {
        std::size_t matrix, next, rows, rowsEach, runs, tiles;
    };

    Index cutIntoRuns(Index rowsEach)
    {
        m_source.set(m_at.rowsEach, rowsEach);
        m_source.set(m_at.runs, ceilDiv(m_rows, rowsEach));
        return ceilDiv(m_rows, rowsEach);
    }

    void launch(const char* kernel, Index blocks, Index sharedBytes = 64)
    {
        m_gpu.compute(m_job, [&] { m_module->launch(kernel, {blocks, 256, sharedBytes}, m_source.params()); });
    }

    Gpu& m_gpu;
    Job& m_job;
    Index m_width;
    Index m_rows;
    Index m_blocks;
    std::shared_ptr<double> m_matrix;
    std::shared_ptr<double> m_results; ///< The square, and then the weight of each block of rows.
    KernelSource m_source;
    Positions m_at{};
    CudaApi::Module* m_module = nullptr;
};

} // namespace

void columnsOnGpu(Gpu& gpu, const ColumnTask& task, Job& job)
{
    const auto table = task.table.empty() ? nullptr : gpu.upload<double>(task.table);
    KernelSource source;
    source.evaluate(task.kernel, task.axis);
    source.constant("op", static_cast<Index>(task.op));
    source.constant("batch", batchOf(task.kernel, task.axis));
    source.integer("columns", task.columns());
    source.integer("count", task.count);
    source.integer("firstFace", task.firstFace);
    source.integer("backward", task.backward ? 1 : 0);
    source.pointer("const double", "table", table.get());
    source.pointer("const double", "places", task.places.data);
    source.integers("placeStrides", task.places.data ? task.places.strides : Shape(task.out.strides.size()));
    source.pointer("double", "out", task.out.data);
    source.integers("outStrides", task.out.strides);
    CudaApi::Module& module = gpu.module(source.text({embedded::columns}), job);
    gpu.compute(job, [&] { module.launch("alongColumns", {ceilDiv(task.columns(), 128), 128}, source.params()); });
}

MatrixFactor factorOnGpu(Gpu& gpu, const MatrixTask& task, Factoring how, Job& job)
{
    GpuFactoring factoring(gpu, task, how == Factoring::SingleGram, job);
    if (how != Factoring::Triangle)
        factoring.multiply();
    else
        factoring.triangulate();
    return factoring.download();
}

} // namespace halocline
