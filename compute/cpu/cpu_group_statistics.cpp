#include "compute/cpu/cpu_samples.h"
#include "compute/cpu/sample_ops.h"
#include "compute/cpu/voxel_blocks.h"
#include "compute/device/anova.h"

#include <cmath>

namespace halocline {
namespace {

constexpr Index longestBlock = 2048;

/// One thread's work on blocks of voxels.
template <bool welch>
class GroupBlock {
public:
    GroupBlock(const GroupTask& task, const VoxelBlocks& blocks)
        : m_task(task)
        , m_addFour(SampleOps::best().addFour[blocks.holdsFloats() ? 0 : 1])
        , m_addValid(SampleOps::best().addValid[blocks.holdsFloats() ? 0 : 1])
        , m_readers{VoxelBlocks::Reader(blocks), VoxelBlocks::Reader(blocks), VoxelBlocks::Reader(blocks),
                    VoxelBlocks::Reader(blocks)}
        , m_row(blocks.length())
    {
    }

    void run(Index block, double* out)
    {
        Range voxels;
        for (VoxelBlocks::Reader& reader : m_readers)
            voxels = reader.open(block);
        m_voxels.assign(voxels.size(), {});
        bool hasGaps = false;
        for (std::size_t group = 0; group + 1 < m_task.groupStarts.size(); ++group) {
            const Range members{m_task.groupStarts[group], m_task.groupStarts[group + 1]};
            hasGaps = hasGaps || !sumDense(members);
            if (hasGaps)
                sumWithGaps(members);
            for (std::size_t i = 0; i < m_voxels.size(); ++i)
                m_voxels[i].add(m_counts[i], m_first[i], m_sums[i], m_squares[i]);
        }
        project();
        const Index stride = m_task.voxels();
        for (Index i = 0; i < voxels.size(); ++i)
            m_voxels[i].finish(static_cast<double>(m_task.covariates), out + voxels.begin + i, stride);
    }

private:
    void clear(double count)
    {
        m_counts.assign(m_voxels.size(), count);
        m_sums.assign(m_voxels.size(), 0);
        m_squares.assign(m_voxels.size(), 0);
        m_first.resize(m_voxels.size());
    }

    /// The group's first sample fills up the last four.
    std::array<const void*, 4> fourRows(Range members, Index position)
    {
        std::array<const void*, 4> rows{};
        for (Index k = 0; k < 4; ++k)
            rows[k] = m_readers[k].row(position + k < members.end ? position + k : members.begin);
        return rows;
    }

    /// Returns whether it met no gap. The first sample, less itself, adds nothing.
    bool sumDense(Range members)
    {
        clear(static_cast<double>(members.size()));
        m_readers[0].copyRow(members.begin, m_first.data());
        const auto isClean = [&] { return std::ranges::none_of(m_sums, [](double sum) { return std::isnan(sum); }); };
        for (Index position = members.begin; position < members.end; position += 4) {
            m_addFour(fourRows(members, position), std::ssize(m_voxels), m_first.data(), m_sums.data(),
                      m_squares.data());
            // Gaps that are common show at once.
            if (position == 0 && !isClean())
                return false;
        }
        return isClean();
    }

    void sumWithGaps(Range members)
    {
        clear(0);
        for (Index position = members.begin; position < members.end; position += 4) {
            const auto rows = fourRows(members, position);
            m_addValid(std::span(rows).first(std::min<Index>(members.end - position, 4)), std::ssize(m_voxels),
                       m_first.data(), m_counts.data(), m_sums.data(), m_squares.data());
        }
    }

    void project()
    {
        const Index used = std::ssize(m_task.samples);
        const Index count = std::ssize(m_voxels);
        m_sums.assign(m_task.basisRows() * count, 0);
        for (Index position = 0; position < used && !m_sums.empty(); ++position) {
            m_readers[0].copyRow(position, m_row.data());
            for (Index i = 0; i < count; ++i)
                m_row[i] -= m_voxels[i].reference;
            for (Index row = 0; row < m_task.basisRows(); ++row)
                std::transform(m_row.begin(), m_row.begin() + count, &m_sums[row * count], &m_sums[row * count],
                               [factor = m_task.basis[row * used + position]](double value, double sum) {
                                   return sum + factor * value;
                               });
        }
        for (Index entry = 0; entry < std::ssize(m_sums); ++entry) {
            m_voxels[entry % count].fitted += m_sums[entry] * m_sums[entry];
            m_voxels[entry % count].effect += entry / count >= m_task.covariates ? m_sums[entry] * m_sums[entry] : 0;
        }
    }

    const GroupTask& m_task;
    decltype(SampleOps::addFour)::value_type m_addFour;
    decltype(SampleOps::addValid)::value_type m_addValid;
    std::array<VoxelBlocks::Reader, 4> m_readers;
    std::vector<double> m_row, m_counts, m_first, m_sums, m_squares;
    std::vector<Anova<welch>> m_voxels;
};

template <bool welch>
void run(const GroupTask& task, double* out, const Job& job)
{
    const VoxelBlocks blocks(task, longestBlock);
    forEachItem(
        blocks.count(), job, [&] { return GroupBlock<welch>(task, blocks); },
        [&](GroupBlock<welch>& state, Index block) { state.run(block, out); });
}

} // namespace

void groupStatisticsOnCpu(const GroupTask& task, double* out, const Job& job)
{
    (task.welch ? run<true> : run<false>)(task, out, job);
}

} // namespace halocline
