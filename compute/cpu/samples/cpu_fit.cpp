#include "compute/core/block_pool.h"
#include "compute/cpu/samples/column_panels.h"
#include "compute/cpu/samples/cpu_samples.h"
#include "compute/cpu/samples/voxel_blocks.h"

namespace halocline {
namespace {

using fitting::Spaced;

constexpr Index longestFitBlock = 40 * columnsInPanel;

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
        , m_column(columns.height())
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
    /// On a dense copy, whose loops the compiler can turn into vectors.
    [[gnu::flatten]] void fit(Spaced stored, Spaced out)
    {
        const Spaced scratch{m_scratch.data(), 1};
        const Spaced column{m_column.data(), 1};
        for (int i = 0; i < m_model.samples; ++i)
            column[i] = stored[i];
        fitting::makeColumn(m_model, m_task.meanIsNuisance, column, scratch);
        if (m_task.kind == FitKind::FitWelch)
            fitting::addGroupsToColumn(column, m_task.groupStarts.data(), static_cast<int>(m_columns.groups));
        else
            fitting::testColumn(m_model, column, scratch, out);
        for (int i = 0; i < std::ssize(m_column); ++i)
            stored[i] = column[i];
    }

    const FitTask& m_task;
    const VoxelColumns& m_columns;
    fitting::ModelRows m_model;
    VoxelBlocks::Reader m_reader;
    std::vector<double> m_row, m_column, m_scratch;
    std::vector<std::pair<Index, Spaced>> m_targets; ///< Each listed voxel's place in the block, and its column.
};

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

} // namespace halocline
