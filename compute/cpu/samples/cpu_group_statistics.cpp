#include "compute/cpu/aligned.h"
#include "compute/cpu/samples/cpu_samples.h"
#include "compute/cpu/samples/sample_ops.h"
#include "compute/cpu/samples/voxel_blocks.h"
#include "compute/device/anova.h"

#include <cmath>
#include <deque>

namespace halocline {
namespace {

constexpr Index longestBlock = 2048;

/// Two voxels side by side, which every 64-bit processor takes in one instruction.
using Two [[gnu::vector_size(16)]] = double;

Two pairAt(const AlignedVector<double>& values, Index pair)
{
    return Two{values[2 * pair], values[2 * pair + 1]};
}

/// One thread's work on blocks of voxels.
template <bool welch>
class GroupBlock {
public:
    GroupBlock(const GroupTask& task, const VoxelBlocks& blocks)
        : m_task(task)
        , m_addFour(SampleOps::best().addFour[blocks.holdsFloats() ? 0 : 1])
        , m_addValid(SampleOps::best().addValid[blocks.holdsFloats() ? 0 : 1])
        , m_row(blocks.length() + 1)
    {
        for (int reader = 0; reader < 8; ++reader)
            m_readers.emplace_back(blocks);
    }

    void run(Index block, double* out)
    {
        Range voxels;
        for (VoxelBlocks::Reader& reader : m_readers)
            voxels = reader.open(block);
        m_count = voxels.size();
        m_pairs.assign(ceilDiv(m_count, 2), {});
        m_lacksZero.assign(2 * m_pairs.size(), 1);
        bool hasGaps = false;
        for (std::size_t group = 0; group + 1 < m_task.groupStarts.size(); ++group) {
            const Range members{m_task.groupStarts[group], m_task.groupStarts[group + 1]};
            hasGaps = hasGaps || !sumDense(members);
            if (hasGaps)
                sumWithGaps(members);
            for (Index i = 0; i < std::ssize(m_pairs); ++i)
                m_pairs[i].add(pairAt(m_counts, i), pairAt(m_first, i), pairAt(m_sums, i), pairAt(m_squares, i));
        }
        project();
        finish(out + voxels.begin);
    }

private:
    void clear(double count)
    {
        m_counts.assign(2 * m_pairs.size(), count);
        m_sums.assign(2 * m_pairs.size(), 0);
        m_squares.assign(2 * m_pairs.size(), 0);
        m_first.resize(2 * m_pairs.size());
    }

    /// The group's first sample fills up the last four. Two sets of readers take turns, so the rows stay valid
    /// through the next call.
    FourRows fourRows(Range members, Index position)
    {
        FourRows rows{};
        const Index set = (position - members.begin) % 8;
        for (Index k = 0; k < 4; ++k)
            rows[k] = m_readers[set + k].row(position + k < members.end ? position + k : members.begin);
        return rows;
    }

    /// Returns whether it met no gap. The first sample, less itself, adds nothing.
    bool sumDense(Range members)
    {
        clear(static_cast<double>(members.size()));
        m_readers[0].copyRow(members.begin, m_first.data());
        const auto isClean = [&] { return std::ranges::none_of(m_sums, [](double sum) { return std::isnan(sum); }); };
        FourRows next = fourRows(members, members.begin);
        for (Index position = members.begin; position < members.end; position += 4) {
            const FourRows rows = next;
            if (position + 4 < members.end)
                next = fourRows(members, position + 4);
            m_addFour(rows, next, m_count, m_first.data(), m_sums.data(), m_squares.data(), m_lacksZero.data());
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
            m_addValid(std::span(rows).first(std::min<Index>(members.end - position, 4)), m_count, m_first.data(),
                       m_counts.data(), m_sums.data(), m_squares.data(), m_lacksZero.data());
        }
    }

    void project()
    {
        const Index used = std::ssize(m_task.samples);
        const Index count = 2 * std::ssize(m_pairs);
        m_sums.assign(m_task.basisRows() * count, 0);
        for (Index position = 0; position < used && !m_sums.empty(); ++position) {
            m_readers[0].copyRow(position, m_row.data());
            for (Index i = 0; i < count; ++i)
                m_row[i] -= m_pairs[i / 2].reference[i % 2];
            for (Index row = 0; row < m_task.basisRows(); ++row)
                std::transform(m_row.begin(), m_row.begin() + count, &m_sums[row * count], &m_sums[row * count],
                               [factor = m_task.basis[row * used + position]](double value, double sum) {
                                   return sum + factor * value;
                               });
        }
        for (Index entry = 0; entry < std::ssize(m_sums) / 2; ++entry) {
            const Two square = pairAt(m_sums, entry) * pairAt(m_sums, entry);
            const auto [row, pair] = std::div(entry, std::ssize(m_pairs));
            m_pairs[pair].fitted += square;
            m_pairs[pair].effect += row >= m_task.covariates ? square : Two{};
        }
    }

    void finish(double* out) const
    {
        const Index stride = m_task.voxels();
        for (Index first = 0; first < m_count; first += 2) {
            Two found[anovaOutputs];
            m_pairs[first / 2].finish(static_cast<double>(m_task.covariates), found);
            found[AnovaHasZero] = 1 - pairAt(m_lacksZero, first / 2);
            for (Index output = 0; output < anovaOutputs; ++output) {
                out[output * stride + std::min(first + 1, m_count - 1)] = found[output][1];
                out[output * stride + first] = found[output][0];
            }
        }
    }

    const GroupTask& m_task;
    decltype(SampleOps::addFour)::value_type m_addFour;
    decltype(SampleOps::addValid)::value_type m_addValid;
    std::deque<VoxelBlocks::Reader> m_readers;
    AlignedVector<double> m_row, m_counts, m_first, m_sums, m_squares, m_lacksZero;
    Index m_count = 0;
    std::vector<Anova<welch, Two>> m_pairs;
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
