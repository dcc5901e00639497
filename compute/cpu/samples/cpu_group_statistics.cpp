#include "compute/cpu/aligned.h"
#include "compute/cpu/samples/cpu_samples.h"
#include "compute/cpu/samples/sample_ops.h"
#include "compute/cpu/samples/voxel_blocks.h"
#include "compute/cpu/targets.h"

#include <cmath>
#include <cstring>
#include <deque>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/samples/cpu_group_statistics.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halocline::HWY_NAMESPACE {
namespace {

// Each target compiles this text for its own vectors.
#define ANOVA_FUNCTION inline
#include "compute/device/anova.cuh"

constexpr Index longestBlock = 2048;
constexpr Index packSize = std::clamp(HWY_MAX_BYTES / 8, 2, 8);

/// As many voxels side by side as one instruction takes.
using Pack [[gnu::vector_size(8 * packSize)]] = double;

Pack& packAt(AlignedVector<double>& values, Index pack)
{
    return reinterpret_cast<Pack*>(values.data())[pack];
}

/// One thread's work on blocks of voxels.
template <bool welch>
class GroupBlock {
public:
    GroupBlock(const GroupTask& task, const VoxelBlocks& blocks)
        : m_task(task)
        , m_addFour(SampleOps::best().addFour[blocks.holdsFloats() ? 0 : 1])
        , m_addValid(SampleOps::best().addValid[blocks.holdsFloats() ? 0 : 1])
        , m_row(blocks.length() + packSize)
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
        m_packs.assign(ceilDiv(m_count, packSize), {});
        m_lacksZero.assign(packSize * m_packs.size(), 1);
        bool hasGaps = false;
        for (std::size_t group = 0; group + 1 < m_task.groupStarts.size(); ++group) {
            const Range members{m_task.groupStarts[group], m_task.groupStarts[group + 1]};
            hasGaps = hasGaps || !sumDense(members);
            if (hasGaps)
                sumWithGaps(members);
            for (Index i = 0; i < std::ssize(m_packs); ++i)
                m_packs[i].add(packAt(m_counts, i), packAt(m_first, i), packAt(m_sums, i), packAt(m_squares, i));
        }
        project();
        finish(out + voxels.begin);
    }

private:
    void clear(double count)
    {
        m_counts.assign(packSize * m_packs.size(), count);
        m_sums.assign(packSize * m_packs.size(), 0);
        m_squares.assign(packSize * m_packs.size(), 0);
        m_first.resize(packSize * m_packs.size());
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

    [[nodiscard]] bool isClean() const
    {
        int gaps = 0;
        for (const double sum : m_sums)
            gaps += std::isnan(sum) ? 1 : 0;
        return gaps == 0;
    }

    /// Returns whether it met no gap. The first sample, less itself, adds nothing.
    bool sumDense(Range members)
    {
        clear(static_cast<double>(members.size()));
        m_readers[0].copyRow(members.begin, m_first.data());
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
        const Index count = packSize * std::ssize(m_packs);
        m_sums.assign(m_task.basisRows() * count, 0);
        for (Index position = 0; position < used && !m_sums.empty(); ++position) {
            m_readers[0].copyRow(position, m_row.data());
            for (Index i = 0; i < count; ++i)
                m_row[i] -= m_packs[i / packSize].reference[i % packSize];
            for (Index row = 0; row < m_task.basisRows(); ++row)
                std::transform(m_row.begin(), m_row.begin() + count, &m_sums[row * count], &m_sums[row * count],
                               [factor = m_task.basis[row * used + position]](double value, double sum) {
                                   return sum + factor * value;
                               });
        }
        for (Index entry = 0; entry < std::ssize(m_sums) / packSize; ++entry) {
            const Pack square = packAt(m_sums, entry) * packAt(m_sums, entry);
            const auto [row, pack] = std::div(entry, std::ssize(m_packs));
            m_packs[pack].fitted += square;
            m_packs[pack].effect += row >= m_task.covariates ? square : Pack{};
        }
    }

    void finish(double* out)
    {
        const Index stride = m_task.voxels();
        for (Index first = 0; first < m_count; first += packSize) {
            Pack found[anovaOutputs];
            m_packs[first / packSize].finish(static_cast<double>(m_task.covariates), found);
            found[AnovaHasZero] = 1 - packAt(m_lacksZero, first / packSize);
            for (Index output = 0; output < anovaOutputs; ++output) {
                if (first + packSize <= m_count)
                    std::memcpy(out + output * stride + first, &found[output], sizeof(Pack));
                else
                    std::memcpy(out + output * stride + first, &found[output], sizeof(double) * (m_count - first));
            }
        }
    }

    const GroupTask& m_task;
    decltype(SampleOps::addFour)::value_type m_addFour;
    decltype(SampleOps::addValid)::value_type m_addValid;
    std::deque<VoxelBlocks::Reader> m_readers;
    AlignedVector<double> m_row, m_counts, m_first, m_sums, m_squares, m_lacksZero;
    Index m_count = 0;
    AlignedVector<Anova<welch, Pack>> m_packs;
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

void analyseGroups(const GroupTask& task, double* out, const Job& job)
{
    (task.welch ? run<true> : run<false>)(task, out, job);
}

} // namespace halocline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halocline {

HWY_EXPORT(analyseGroups);

void groupStatisticsOnCpu(const GroupTask& task, double* out, const Job& job)
{
    HWY_DYNAMIC_DISPATCH(analyseGroups)(task, out, job);
}

} // namespace halocline
#endif
