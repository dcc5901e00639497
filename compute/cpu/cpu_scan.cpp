#include "compute/cpu/cpu_samples.h"
#include "compute/cpu/fftw_cache.h"
#include "compute/cpu/sample_ops.h"
#include "compute/cpu/voxel_blocks.h"

#include <mutex>
#include <numeric>

namespace halocline {
namespace {

constexpr Index longestBlock = 192;
constexpr Index designsAtOnce = 32;

/// One thread's work on blocks of voxels.
template <class Real>
class ScanBlock {
public:
    ScanBlock(const ScanTask& task, const VoxelBlocks& blocks, const Real* coefficients)
        : m_task(task)
        , m_used(std::ssize(task.samples))
        , m_coefficients(coefficients)
        , m_reader(blocks)
        , m_values(m_used * longestBlock)
        , m_panel(m_used * width)
        , m_shares(designsAtOnce * width)
    {
    }

    void run(Index block, ScanResult& result, std::mutex& mutex, const Job& job)
    {
        const Range voxels = m_reader.open(block);
        for (Index position = 0; position < m_used; ++position)
            m_reader.copyRow(position, &m_values[position * longestBlock]);
        m_peaks.assign(m_task.designs, {0, -voxels.begin});
        for (Index first = 0; first < voxels.size() && !job.stop.stop_requested(); first += width)
            if (const Index count = std::min(width, voxels.size() - first); fillPanel(first, count))
                scanPanel({voxels.begin + first, voxels.begin + first + count}, result);
        // Of equal peaks the first voxel's is kept, so the order of blocks does not matter.
        const std::scoped_lock lock(mutex);
        for (Index design = 0; design < m_task.designs; ++design) {
            const auto [share, place] = std::max(m_peaks[design], {result.peaks[design], -result.peakVoxels[design]});
            result.peaks[design] = share;
            result.peakVoxels[design] = -place;
        }
    }

private:
    static constexpr Index width = panelBytes / sizeof(Real);

    /// Returns whether any voxel is usable.
    bool fillPanel(Index first, Index count)
    {
        std::ranges::fill(m_panel, 0);
        std::vector<double> rest(m_used);
        const auto squares = [&] { return std::inner_product(rest.begin(), rest.end(), rest.begin(), 0.0); };
        bool any = false;
        for (Index voxel = 0; voxel < count; ++voxel) {
            for (Index position = 0; position < m_used; ++position)
                rest[position] = m_values[position * longestBlock + first + voxel] - m_values[first + voxel];
            const double mean = std::reduce(rest.begin(), rest.end()) / static_cast<double>(m_used);
            std::ranges::transform(rest, rest.begin(), [mean](double value) { return value - mean; });
            const double total = squares();
            for (auto row = m_task.basis.begin(); row != m_task.basis.end(); row += m_used)
                std::transform(rest.begin(), rest.end(), row, rest.begin(),
                               [along = std::inner_product(rest.begin(), rest.end(), row, 0.0)](
                                   double value, double part) { return value - along * part; });
            const double length = std::sqrt(m_task.basis.empty() ? total : squares());
            const bool usable = length * length > 1e-13 * total;
            for (Index position = 0; position < m_used && usable; ++position)
                m_panel[position * width + voxel] = static_cast<Real>(rest[position] / length);
            any = any || usable;
        }
        return any;
    }

    void scanPanel(Range voxels, ScanResult& result)
    {
        for (Index first = 0; first < m_task.designs; first += designsAtOnce) {
            const Range designs{first, std::min(first + designsAtOnce, m_task.designs)};
            if constexpr (std::is_same_v<Real, float>)
                m_ops.sharesOfFloats(m_task, m_coefficients, m_panel.data(), designs, m_shares.data());
            else
                m_ops.sharesOfDoubles(m_task, m_coefficients, m_panel.data(), designs, m_shares.data());
            for (Index design = designs.begin; design < designs.end; ++design)
                record(design, &m_shares[(design - first) * width], voxels, result);
        }
    }

    void record(Index design, const Real* shares, Range voxels, ScanResult& result)
    {
        const auto peak = static_cast<Real>(m_peaks[design].first);
        int higher = 0;
        for (Index i = 0; i < width; ++i)
            higher += shares[i] > peak ? 1 : 0;
        if (higher > 0) {
            const Real* const top = std::max_element(shares, shares + width);
            m_peaks[design] = {*top, -(voxels.begin + (top - shares))};
        }
        for (Index i = 0; i < voxels.size() && m_task.exact; ++i) {
            if (shares[i] > result.best[voxels.begin + i]) {
                result.best[voxels.begin + i] = shares[i];
                result.bestDesigns[voxels.begin + i] = design;
            }
        }
    }

    const ScanTask& m_task;
    Index m_used;
    const Real* m_coefficients;
    SampleOps m_ops = SampleOps::best();
    VoxelBlocks::Reader m_reader;
    std::vector<double> m_values;
    AlignedVector<Real> m_panel;
    AlignedVector<Real> m_shares;
    std::vector<std::pair<double, Index>> m_peaks; ///< With the voxel negated.
};

template <class Real>
ScanResult scan(const ScanTask& task, const Job& job)
{
    const VoxelBlocks blocks(task, longestBlock);
    const auto needed = task.regroupings.empty() ? task.coefficients : std::span<const double>();
    const std::vector<Real> coefficients(needed.begin(), needed.end());
    const Index voxels = task.exact ? task.voxels() : 0;
    ScanResult result{std::vector<double>(task.designs), std::vector<Index>(task.designs), std::vector<double>(voxels),
                      std::vector<Index>(voxels)};
    std::mutex mutex;
    forEachItem(
        blocks.count(), job, [&] { return ScanBlock<Real>(task, blocks, coefficients.data()); },
        [&](ScanBlock<Real>& state, Index block) { state.run(block, result, mutex, job); });
    return result;
}

} // namespace

ScanResult scanOnCpu(const ScanTask& task, const Job& job)
{
    return task.exact ? scan<double>(task, job) : scan<float>(task, job);
}

} // namespace halocline
