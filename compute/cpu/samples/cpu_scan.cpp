#include "compute/cpu/samples/cpu_samples.h"
#include "compute/cpu/samples/unit_residuals.h"

#include <mutex>

namespace halocline {
namespace {

constexpr Index designsAtOnce = 32;

/// One thread's work on blocks of voxels.
class ScanBlock {
public:
    ScanBlock(const ScanTask& task, const VoxelBlocks& blocks)
        : m_task(task)
        , m_designs{std::ssize(task.samples), task.rows, task.nuisanceRows, task.coefficients.data()}
        , m_residuals(task, blocks)
    {
    }

    void run(Index block, ScanResult& result, std::mutex& mutex, const Job& job)
    {
        const Range voxels = m_residuals.read(block);
        m_peaks.assign(m_task.designs, {0, -voxels.begin});
        for (Index first = voxels.begin; first < voxels.end && !job.stop.stop_requested();
             first += UnitResiduals::width)
            if (const double* panel = m_residuals.panel((first - voxels.begin) / UnitResiduals::width))
                scanPanel(panel, {first, std::min(first + UnitResiduals::width, voxels.end)}, result);
        // Of equal peaks the first voxel's is kept, so the order of blocks does not matter.
        const std::scoped_lock lock(mutex);
        for (Index design = 0; design < m_task.designs; ++design) {
            const auto [share, place] = std::max(m_peaks[design], {result.peaks[design], -result.peakVoxels[design]});
            result.peaks[design] = share;
            result.peakVoxels[design] = -place;
        }
    }

private:
    void scanPanel(const double* panel, Range voxels, ScanResult& result)
    {
        for (Index first = 0; first < m_task.designs; first += designsAtOnce) {
            const Range designs{first, std::min(first + designsAtOnce, m_task.designs)};
            m_ops.squaresOfDoubles(m_designs, panel, designs, m_squares.data());
            for (Index design = designs.begin; design < designs.end; ++design)
                record(design, m_squares[design - first], voxels, result);
        }
    }

    void record(Index design, const PanelSquares<double>& squares, Range voxels, ScanResult& result)
    {
        for (Index voxel = voxels.begin; voxel < voxels.end; ++voxel) {
            const double share = squares.share(voxel - voxels.begin);
            if (share > m_peaks[design].first)
                m_peaks[design] = {share, -voxel};
            if (share > result.best[voxel]) {
                result.best[voxel] = share;
                result.bestDesigns[voxel] = design;
            }
        }
    }

    const ScanTask& m_task;
    PanelDesigns<double> m_designs;
    SampleOps m_ops = SampleOps::best();
    UnitResiduals m_residuals;
    std::array<PanelSquares<double>, designsAtOnce> m_squares{};
    std::vector<std::pair<double, Index>> m_peaks; ///< With the voxel negated.
};

} // namespace

ScanResult scanOnCpu(const ScanTask& task, const Job& job)
{
    const VoxelBlocks blocks(task, UnitResiduals::longestBlock);
    ScanResult result{std::vector<double>(task.designs), std::vector<Index>(task.designs),
                      std::vector<double>(task.voxels()), std::vector<Index>(task.voxels())};
    std::mutex mutex;
    forEachItem(
        blocks.count(), job, [&] { return ScanBlock(task, blocks); },
        [&](ScanBlock& state, Index block) { state.run(block, result, mutex, job); });
    return result;
}

} // namespace halocline
