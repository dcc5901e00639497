#include "compute/core/block_pool.h"
#include "compute/cpu/aligned.h"
#include "compute/cpu/samples/cpu_samples.h"
#include "compute/cpu/samples/sample_ops.h"
#include "compute/cpu/samples/voxel_blocks.h"

#include <Eigen/Core>

#include <atomic>

namespace halocline {
namespace {

using fitting::Spaced;

/// Columns lie side by side in panels of this many.
constexpr Index columnsInPanel = panelWidth<double>;
constexpr Index longestFitBlock = 40 * columnsInPanel;
constexpr Index panelsAtOnce = 8;
constexpr Index refitsAtOnce = 16;

Spaced columnAt(const VoxelColumns& columns, Index index)
{
    auto* const panels = static_cast<double*>(const_cast<void*>(columns.memory.get()));
    return {panels + index / columnsInPanel * columnsInPanel * columns.height() + index % columnsInPanel,
            columnsInPanel};
}

/// One thread's work on blocks of voxels.
class FitBlock {
public:
    FitBlock(const FitTask& task, const VoxelBlocks& blocks, const VoxelColumns& columns)
        : m_task(task)
        , m_columns(columns)
        , m_model{.movingRows = task.basis.data(),
                  .samples = static_cast<int>(columns.samples),
                  .nuisance = static_cast<int>(task.nuisanceRows),
                  .count = static_cast<int>(task.basisRows())}
        , m_reader(blocks)
        , m_row(blocks.length())
        , m_scratch(fitting::fitScratch(m_model.count))
    {
    }

    void run(Index block, double* out)
    {
        const Range voxels = m_reader.open(block);
        const auto placeOf
            = [&](Index voxel) { return std::ranges::lower_bound(m_task.listed, voxel) - m_task.listed.begin(); };
        const Range places{placeOf(voxels.begin), placeOf(voxels.end)};
        m_targets.clear();
        for (Index place = places.begin; place < places.end; ++place)
            m_targets.emplace_back(m_task.listed[place] - voxels.begin, columnAt(m_columns, place));
        for (int position = 0; position < m_model.samples && !m_targets.empty(); ++position) {
            m_reader.copyRow(position, m_row.data());
            for (const auto& [offset, column] : m_targets)
                column[position] = m_row[offset];
        }
        for (Index place = places.begin; place < places.end; ++place)
            fit(columnAt(m_columns, place), {out + place, m_columns.voxels});
    }

private:
    void fit(Spaced column, Spaced out)
    {
        const Spaced scratch{m_scratch.data(), 1};
        fitting::makeColumn(m_model, m_task.meanIsNuisance, column, scratch);
        if (m_task.kind == FitKind::FitWelch)
            fitting::addGroupsToColumn(column, m_task.groupStarts.data(), static_cast<int>(m_columns.groups));
        else
            fitting::testColumn(m_model, column, scratch, out);
    }

    const FitTask& m_task;
    const VoxelColumns& m_columns;
    fitting::ModelRows m_model;
    VoxelBlocks::Reader m_reader;
    std::vector<double> m_row, m_scratch;
    std::vector<std::pair<Index, Spaced>> m_targets; ///< Each listed voxel's place in the block, and its column.
};

/// One thread's work on panels of columns.
template <int kind>
class RefitPanels {
public:
    RefitPanels(const RefitTask& task, std::span<double> largest, float* maps)
        : m_task(task)
        , m_largest(largest)
        , m_maps(maps)
        , m_moving(task.movingCount())
        , m_refit{{task.fixedRows.data(), nullptr, static_cast<int>(task.columns.samples),
                   static_cast<int>(task.fixedCount()), static_cast<int>(task.nuisanceRows),
                   static_cast<int>(task.rows)},
                  task.leverage,
                  task.slack()}
        , m_products(refitsAtOnce * m_moving * columnsInPanel)
        , m_scratch(fitting::fitScratch(m_refit.model.count))
    {
        for (Index group = 0, start = 0; group < task.columns.groups; ++group) {
            const std::span row(rowsOf(0) + group * task.columns.samples, task.columns.samples);
            const Index size = std::ssize(row) - std::ranges::count(row, 0);
            m_groups.push_back({start, start + size});
            start += size;
        }
    }

    void run(Range voxels, const Job& job)
    {
        const Index shuffles = std::ssize(m_largest);
        for (Index first = 0; first < shuffles && !job.stop.stop_requested(); first += refitsAtOnce)
            for (Index start = voxels.begin; start < voxels.end; start += columnsInPanel)
                refit({first, std::min(first + refitsAtOnce, shuffles)},
                      {start, std::min(start + columnsInPanel, voxels.end)});
    }

private:
    [[nodiscard]] const double* rowsOf(Index shuffle) const
    {
        return &m_task.movingRows[shuffle * m_moving * m_task.columns.samples];
    }

    /// The samples outside which a row is 0 in every shuffle. Under Welch's test, they are one group.
    [[nodiscard]] Range spanOf(Index row) const
    {
        return kind == FitKind::FitWelch ? m_groups[row] : Range{0, m_task.columns.samples};
    }

    using Row = Eigen::Array<double, columnsInPanel, 1>;

    /// Of a whole panel of complete voxels at once.
    struct PanelFit {
        Row effect = Row::Zero();
        Row residual = Row::Ones();

        /// Most panels have no voxel that comes near the largest evidence so far.
        [[nodiscard]] bool mayPass(double bar) const
        {
            return !(bar > 0) || (effect - 0.999 * bar * bar * (residual - 1e-9)).maxCoeff() >= 0;
        }
    };

    [[nodiscard]] PanelFit fitOfPanel(const double* products) const
    {
        PanelFit fit;
        for (Index row = m_refit.model.fixed; row < m_task.rows; ++row, products += columnsInPanel) {
            const Row squares = Eigen::Map<const Row>(products).square();
            fit.residual -= squares;
            if (row >= m_task.nuisanceRows)
                fit.effect += squares;
        }
        return fit;
    }

    /// For a panel in which no fit is near exact, so that the plain ratio serves.
    void writeMap(const PanelFit& fit, const double* products, std::span<float> map) const
    {
        const double* const along = products + (m_moving - 1) * columnsInPanel;
        const Eigen::Array<float, columnsInPanel, 1> sizes
            = (fit.effect.template cast<float>() / fit.residual.template cast<float>()).sqrt();
        for (Index lane = 0; lane < std::ssize(map); ++lane)
            map[lane] = std::copysign(sizes[lane], static_cast<float>(along[lane]));
    }

    void refit(Range shuffles, Range voxels)
    {
        const Spaced panel = columnAt(m_task.columns, voxels.begin);
        const Index samples = m_task.columns.samples;
        for (Index row = 0; row < m_moving; ++row)
            m_ops.products({samples, m_moving, 0, rowsOf(shuffles.begin) + row * samples}, shuffles.size(), spanOf(row),
                           panel.first, &m_products[row * columnsInPanel]);
        for (Index shuffle = shuffles.begin; shuffle < shuffles.end; ++shuffle)
            weigh(shuffle, voxels, panel.first, &m_products[(shuffle - shuffles.begin) * m_moving * columnsInPanel]);
    }

    /// Threads share their largest. What one skips cannot pass another's, so the result is the same in any order.
    void weigh(Index shuffle, Range voxels, double* panel, double* products)
    {
        m_refit.model.movingRows = rowsOf(shuffle);
        const std::atomic_ref largest(m_largest[shuffle]);
        double known = largest.load(std::memory_order_relaxed);
        if constexpr (kind == FitKind::FitComplete) {
            if (const PanelFit fit = fitOfPanel(products); !fit.mayPass(known)) {
                if (m_maps)
                    writeMap(fit, products,
                             std::span(m_maps + shuffle * m_task.columns.voxels + voxels.begin, voxels.size()));
                return;
            }
        }
        double own = known;
        for (Index lane = 0; lane < voxels.size(); ++lane) {
            const double evidence
                = fitting::evidenceOf<kind>(m_refit, {panel + lane, columnsInPanel}, {products + lane, columnsInPanel},
                                            {m_scratch.data(), 1}, m_maps ? 0 : own);
            own = std::max(own, m_task.isOneSided ? evidence : std::abs(evidence));
            if (m_maps)
                m_maps[shuffle * m_task.columns.voxels + voxels.begin + lane] = static_cast<float>(evidence);
        }
        while (known < own && !largest.compare_exchange_weak(known, own)) { }
    }

    const RefitTask& m_task;
    std::span<double> m_largest;
    float* m_maps;
    Index m_moving;
    fitting::Refit m_refit;
    SampleOps m_ops = SampleOps::best();
    std::vector<Range> m_groups;
    AlignedVector<double> m_products;
    std::vector<double> m_scratch;
};

template <int kind>
std::vector<double> refitAs(const RefitTask& task, float* maps, const Job& job)
{
    constexpr Index step = panelsAtOnce * columnsInPanel;
    std::vector<double> largest(task.shuffles(), -HUGE_VAL);
    forEachItem(
        ceilDiv(task.columns.voxels, step), job, [&] { return RefitPanels<kind>(task, largest, maps); },
        [&](RefitPanels<kind>& state, Index part) {
            state.run({part * step, std::min((part + 1) * step, task.columns.voxels)}, job);
        });
    return largest;
}

} // namespace

VoxelColumns fitVoxelsOnCpu(const FitTask& task, double* out, const Job& job)
{
    VoxelColumns columns = task.columns();
    const Index panelSize = columnsInPanel * columns.height();
    const Index panels = ceilDiv(columns.voxels, columnsInPanel);
    const BlockPool::Block memory = alignedBlock(8 * panels * panelSize);
    columns.memory = Buffer(memory, memory.get());
    std::fill_n(columnAt(columns, (panels - 1) * columnsInPanel).first, panelSize, 0);
    const VoxelBlocks blocks(task, longestFitBlock);
    forEachItem(
        blocks.count(), job, [&] { return FitBlock(task, blocks, columns); },
        [&](FitBlock& state, Index block) { state.run(block, out); });
    return columns;
}

std::vector<double> refitOnCpu(const RefitTask& task, float* maps, const Job& job)
{
    constexpr std::array byKind{refitAs<FitKind::FitComplete>, refitAs<FitKind::FitWithGaps>,
                                refitAs<FitKind::FitWelch>};
    return byKind.at(task.columns.kind)(task, maps, job);
}

} // namespace halocline
