#include "compute/cpu/samples/cpu_samples.h"

#include "compute/cpu/samples/f_bounds.h"
#include "compute/cpu/samples/sample_ops.h"
#include "compute/statistics/picking.h"
#include "compute/statistics/voxel_test.h"

#include <hwy/aligned_allocator.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace halocline {
namespace {

constexpr Index relabellingsAtOnce = 32;

using Voxels = std::span<const std::vector<double>>;

/// Some voxels in float32, each with a mean of 0 and squares that sum to 1. Each plane has a row for every sample, and
/// then one of totals.
struct UnitPanel {
    UnitPanel() = default;
    UnitPanel(Voxels voxels, bool welch)
        : values((voxels[0].size() + 1) * floatsPerPanel)
        , present(values.size())
        , squares(welch ? values.size() : 0)
    {
        for (std::size_t lane = 0; lane < voxels.size(); ++lane)
            if (place(voxels[lane], lane))
                tested.emplace_back(lane, &voxels[lane]);
        if (!m_hasGaps)
            present = {};
    }

    hwy::AlignedVector<float> values;
    hwy::AlignedVector<float> present; ///< Empty if there is no gap.
    hwy::AlignedVector<float> squares; ///< Empty unless the test is Welch's.
    std::vector<std::pair<std::size_t, const std::vector<double>*>> tested; ///< Lanes, and their voxels.

private:
    /// Returns whether the voxel can have an F.
    bool place(const std::vector<double>& voxel, std::size_t lane)
    {
        const auto sumOf = [&](auto term) {
            return std::transform_reduce(voxel.begin(), voxel.end(), 0.0, std::plus{},
                                         [&](double value) { return std::isnan(value) ? 0 : term(value); });
        };
        const double count = sumOf([](double) { return 1.0; });
        const double first = count > 0 ? *std::ranges::find_if(voxel, [](double v) { return !std::isnan(v); }) : 0;
        const double mean = sumOf([&](double value) { return value - first; }) / count;
        const double scale = 1 / std::sqrt(sumOf([&](double value) { return std::pow(value - first - mean, 2); }));
        if (!std::isnormal(scale))
            return false;
        for (const double value : voxel) {
            const double unit = std::isnan(value) ? 0 : (value - first - mean) * scale;
            values[lane] = static_cast<float>(unit);
            present[lane] = std::isnan(value) ? 0 : 1;
            if (!squares.empty())
                squares[lane] = static_cast<float>(unit * unit);
            lane += floatsPerPanel;
        }
        present[lane] = static_cast<float>(count);
        if (!squares.empty())
            squares[lane] = 1;
        m_hasGaps = m_hasGaps || count < static_cast<double>(voxel.size());
        return true;
    }

    bool m_hasGaps = false;
};

/// A shuffle's labels, and the samples in the order of the groups that it gives them.
struct Relabelling {
    Relabelling(const IrregularTask& task, Index shuffle)
        : order(task.orders.subspan(shuffle * task.samples(), task.samples()))
        , positions(order.size())
    {
        for (int position = 0; position < std::ssize(order); ++position) {
            const auto nextStart = std::ranges::upper_bound(task.groupStarts, order[position]);
            groupOf.push_back(static_cast<int>(nextStart - task.groupStarts.begin()) - 1);
            positions[order[position]] = position;
        }
    }

    std::span<const int> order;
    std::vector<int> groupOf, positions;
};

/// Without covariates, F follows from sums over the groups. Those in float32 bound it, and only a voxel whose bound
/// passes the largest F so far is tested in float64.
class BySums {
public:
    BySums(const IrregularTask& task, Voxels voxels)
        : m_task(task)
        , m_panels(ceilDiv(std::ssize(voxels), floatsPerPanel))
    {
        tbb::parallel_for(Index{0}, std::ssize(m_panels), [&](Index panel) {
            const Voxels rest = voxels.subspan(panel * floatsPerPanel);
            m_panels[panel] = UnitPanel(rest.first(std::min(std::ssize(rest), floatsPerPanel)), task.welch);
        });
        for (std::size_t group = 1; group < task.groupStarts.size(); ++group)
            m_sizes.insert(m_sizes.end(), floatsPerPanel,
                           static_cast<float>(task.groupStarts[group] - task.groupStarts[group - 1]));
    }

    void operator()(const std::vector<Relabelling>& shuffles, double* largest) const
    {
        std::array<std::vector<float>, 3> sums;
        for (const UnitPanel& panel : m_panels) {
            if (panel.tested.empty())
                continue;
            // A plane at a time, as one fills the L1 cache.
            sumPlane(panel.present, shuffles, sums[0]);
            sumPlane(panel.values, shuffles, sums[1]);
            sumPlane(panel.squares, shuffles, sums[2]);
            for (std::size_t index = 0; index < shuffles.size(); ++index) {
                const std::size_t first = index * m_sizes.size();
                const auto bounds = boundsOfF({panel.present.empty() ? m_sizes.data() : &sums[0][first],
                                               &sums[1][first], m_task.welch ? &sums[2][first] : nullptr,
                                               std::ssize(m_task.groupStarts) - 1, m_task.samples()});
                for (const auto& [lane, voxel] : panel.tested)
                    if (!(bounds[lane] <= largest[index]))
                        largest[index]
                            = std::fmax(largest[index], testVoxel(*voxel, shuffles[index].groupOf, {}, m_task.welch).f);
            }
        }
    }

private:
    void sumPlane(const hwy::AlignedVector<float>& plane, const std::vector<Relabelling>& shuffles,
                  std::vector<float>& sums) const
    {
        sums.resize(shuffles.size() * m_sizes.size());
        for (std::size_t index = 0; index < shuffles.size() && !plane.empty(); ++index)
            m_ops.sumGroups(plane.data(), shuffles[index].positions.data(), m_task.groupStarts,
                            &sums[index * m_sizes.size()]);
    }

    const IrregularTask& m_task;

    SampleOps m_ops = SampleOps::best();
    std::vector<UnitPanel> m_panels;
    std::vector<float> m_sizes; ///< The counts of a panel without gaps.
};

/// With covariates, each shuffle needs a model for each pattern of gaps.
class ByModels {
public:
    ByModels(const IrregularTask& task, Voxels voxels)
        : m_task(task)
    {
        const Vectors covariates(task.covariates.begin(), task.covariates.end());
        std::map<std::vector<bool>, std::size_t> patterns;
        for (const std::vector<double>& values : voxels) {
            std::vector<bool> gaps(values.size());
            std::transform(values.begin(), values.end(), gaps.begin(), [](double value) { return std::isnan(value); });
            const std::size_t pattern = patterns.try_emplace(gaps, patterns.size()).first->second;
            m_residuals.resize(patterns.size());
            m_residuals[pattern].push_back(residualsWithGaps(values, covariates));
        }
    }

    void operator()(const std::vector<Relabelling>& shuffles, double* largest) const
    {
        for (const Relabelling& shuffle : shuffles) {
            const Vectors covariates = atSamples(m_task.covariates, shuffle.order);
            for (const Vectors& alike : m_residuals) {
                const Model model(wherePresent(shuffle.groupOf, alike[0]), covariates);
                for (const std::vector<double>& values : alike)
                    *largest = std::fmax(*largest, testVoxel(values, model).f);
            }
            ++largest;
        }
    }

private:
    const IrregularTask& m_task;
    std::vector<Vectors> m_residuals;
};

template <class Raise>
void forEachBatch(const IrregularTask& task, const Job& job, std::span<double> largest, const Raise& raise)
{
    tbb::parallel_for(Index{0}, task.shuffles(), relabellingsAtOnce, [&](Index first) {
        job.throwIfStopped();
        std::vector<Relabelling> shuffles;
        for (Index shuffle = first; shuffle < std::min(first + relabellingsAtOnce, task.shuffles()); ++shuffle)
            shuffles.emplace_back(task, shuffle);
        raise(shuffles, &largest[first]);
    });
}

} // namespace

void raiseLargestFOnCpu(const IrregularTask& task, std::span<double> largest, const Job& job)
{
    // In parts, so that a batch is short enough to cancel, and its panels stay in the cache.
    const Index mostValues = task.covariates.empty() ? Index{1} << 20 : Index{1} << 15;
    for (const Box& part : tiles({{0, std::ssize(task.voxels)}}, {std::max<Index>(mostValues / task.samples(), 1)})) {
        const Voxels some = task.voxels.subspan(part[0].begin, part[0].size());
        if (task.covariates.empty())
            forEachBatch(task, job, largest, BySums(task, some));
        else
            forEachBatch(task, job, largest, ByModels(task, some));
    }
}

} // namespace halocline
